import type { Clock } from '../core/clock.ts';
import type { ScheduleChange } from '../core/contracts/source-controls.ts';
import type { Platform, Priority, SchedulePeriod, SourceType } from '../core/vocabulary.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import type { Stores } from '../infra/stores.ts';

/** What an operator set on a source, and its replacement keeps. */
export interface InheritedControls {
  starts_paused?: boolean | undefined;
  is_period_locked?: boolean | undefined;
}

interface DraftSchedule extends InheritedControls {
  source_type: SourceType;
  source_id: string;
  platform: Platform;
  priority: Priority;
  schedule_period: SchedulePeriod;
  idempotency_key: string | null;
}

export type Heir = InheritedControls & { source_id: string };

/** A draft source's platform may have been edited since its schedule was made. */
export type DraftStart = Pick<DraftSchedule, 'source_id' | 'platform'>;

/** What a version means for its schedules. A paused package has no platforms. */
export interface VersionTerms {
  rule_version: string;
  platforms: Platform[];
}

/**
 * What the catalog asks of the scheduler, inside the catalog's own transaction. Only the scheduler writes
 * `schedule_policy`; the catalog reads it by join.
 */
export interface Schedules {
  addDrafts(tx: Transaction, packageId: string, drafts: DraftSchedule[]): Promise<void>;
  /** For draft sources. A lock that one has already stays. */
  passOnControls(tx: Transaction, replacements: Heir[]): Promise<void>;
  /** They become due. Call it once their version is the package's. */
  startDrafts(tx: Transaction, drafts: DraftStart[], terms: VersionTerms, now: Date): Promise<void>;
  /** Published sources keep their next run. A platform may be switched on only once the version is the package's. */
  followVersion(tx: Transaction, sourceIds: string[], terms: VersionTerms, now: Date): Promise<void>;
  remove(tx: Transaction, sourceIds: string[], now: Date): Promise<void>;
  /** For the sources of a package that is paused. Runs under way may finish; no task and no retry starts. */
  pause(tx: Transaction, sourceIds: string[], now: Date): Promise<void>;
  /** Periods and runs that were already due stay. Missed slots are skipped, or with `catchUp` made up for by one run. */
  resume(tx: Transaction, sourceIds: string[], now: Date, options: { catchUp: boolean }): Promise<void>;
  /** An operator's change. It is dated when it is made, so that it stands after what the ladder did meanwhile. */
  change(
    tx: Transaction,
    sourceIds: string[],
    change: ScheduleChange,
    by: { actor: string; clock: Clock },
  ): Promise<void>;
}

export type CatalogContext = Pick<Stores, 'db' | 'clock'> & { schedules: Schedules };
