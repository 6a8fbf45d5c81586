import type { Query } from '../../core/contracts/sources.ts';
import type { Platform, Priority, SchedulePeriod } from '../../core/vocabulary.ts';

/** What makes two sources of one type and package the same. */
export interface SourceIdentity {
  platform: Platform;
  source_key: string;
}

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
