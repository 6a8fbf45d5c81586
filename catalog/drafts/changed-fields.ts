import { isDeepStrictEqual } from 'node:util';

/** Leaves out undefined values, and those that are the same already. */
export function changedFields<Fields extends object>(
  before: Fields,
  wanted: { [Field in keyof Fields]?: Fields[Field] | undefined },
): Partial<Fields> {
  const entries = Object.entries(wanted).filter(
    ([field, value]) => value !== undefined && !isDeepStrictEqual(value, before[field as keyof Fields]),
  );
  return Object.fromEntries(entries) as Partial<Fields>;
}
