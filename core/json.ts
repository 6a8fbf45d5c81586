import { toStorableText } from './text.ts';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** For a `jsonb` column, which refuses what a `text` one does. */
export const toStorableJson = (value: object): string =>
  JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? toStorableText(item) : item));
