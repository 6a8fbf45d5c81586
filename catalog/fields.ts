import { isDeepStrictEqual } from 'node:util';
import type { Query } from '../core/contracts/sources.ts';
import { AppError } from '../core/errors.ts';
import type { MessageValues } from '../core/language.ts';
import type { Platform, Priority, SchedulePeriod } from '../core/vocabulary.ts';

/** What makes two sources of one type and package the same. */
export interface SourceIdentity {
  platform: Platform;
  source_key: string;
}

export const identityOf = ({ platform, source_key }: SourceIdentity): string => `${platform} ${source_key}`;

export interface SourceSettings {
  priority: Priority;
  schedule_period: SchedulePeriod;
  category_l1: string;
  category_l2: string;
  category_l3: string;
}

export type SourceSubject = Pick<Query, 'query_text' | 'origin'> | { account_url: string; account_name: string };

export type NewSource = SourceIdentity & SourceSettings & SourceSubject;

// Normalizing can lengthen text many times over, and an index entry of Postgres holds about 2,700 bytes.
export const MAX_KEY_BYTES = 2000;

/** Refuses a field for a reason that a schema cannot check, in the same form as a schema's refusal. */
export const invalidField = (field: string, code: string, reason: string, values?: MessageValues): AppError =>
  new AppError(
    'invalid',
    'INVALID_REQUEST',
    `${field}: ${reason}`,
    [{ field, code, reason }],
    [{ field, code, values }],
  );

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
