import { isDeepStrictEqual } from 'node:util';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { getLatestVersion, getVersion } from '../../catalog/packages/versions.ts';
import { addDays, businessDayOf, type DayRange } from '../../core/calendar.ts';
import type { BlockingRule, Suggestion } from '../../core/contracts/suggestions.ts';
import { IMPLIED_RULES, type PackageRules } from '../../core/package-rules.ts';
import { STAGE_ORDER } from '../../core/report/stages.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { statement } from '../../infra/sql-files.ts';
import { readVersionRules } from '../../scheduler/attempt-store.ts';
import { IS_SCHEDULED } from '../../scheduler/due-tasks.ts';
import type { ReadContext } from '../../warehouse/read/query.ts';
import { readBySource, readWrites, type PackageDays, type Writes } from '../overlap/writes.ts';

// The manual states these thresholds, with the reasons for them.

/** Writes are compared, and tasks counted, over this many days. */
export const COMPARED_DAYS = 30;
/** Room for enough runs of a source at the slowest period, even when one failed. */
const LOOKBACK_DAYS = 120;
export const FEWEST_RUNS = 3;

export const COVERED = { percent: 95, fewestVideos: 20 };
export const REJECTED = { percent: 95, fewestCandidates: 50, mostRuns: 5 };
export const SATURATED = { percent: 90, mostPeriodsSinceLastRun: 3, limitFactor: 2 };

const DOMINANT_RULES = statement('clickhouse', 'budget/dominant-rules');
const FULL_LISTINGS = statement('clickhouse', 'budget/full-listings');
const VERSIONS_THAT_RAN = `
  SELECT DISTINCT version_id FROM run_total
  WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}`;

// One pass over the runs of each source. The two counts are of the days from `compared_from` on. The streak is its
// succeeded runs since it last ingested anything, without those that lost a download, which say nothing of supply.
const SOURCE_RUNS = `
  SELECT source_id, succeeded_run_count, uncompared_write_count,
    if(length(streak) < {fewest_runs: UInt32}, [],
      [(length(streak), arrayMin(run -> run.2, streak), arraySum(run -> run.3, streak))]
    )::Array(Tuple(run_count UInt64, since Date, candidate_count UInt64)) AS barren_streaks
  FROM (
    SELECT source_id,
      countIf(business_day >= {compared_from: Date} AND status = 'succeeded' AND NOT is_counts_only)
        AS succeeded_run_count,
      sumIf(undeduplicated_count, business_day >= {compared_from: Date}) AS uncompared_write_count,
      maxIf(started_at, ingested_count > 0) AS last_ingest,
      groupArrayIf(
        (started_at, business_day, candidate_count),
        status = 'succeeded' AND ingested_count = 0 AND business_pass_count <= asset_write_count
      ) AS runs,
      arrayFilter(run -> run.1 > last_ingest, runs) AS streak
    FROM run_total FINAL
    WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
    GROUP BY source_id
  )
  SETTINGS max_threads = 1, output_format_json_named_tuples_as_objects = 1`;

type EvidenceOf<Kind> = Extract<Suggestion, { kind: Kind }>['evidence'];
type FullListings = Omit<EvidenceOf<'saturated'>, 'since'> & { first_ms: number; last_ms: number };

interface SourceRuns {
  uncompared_write_count: number;
  /** Only runs that name their videos are counted. */
  succeeded_run_count: number;
  /** The current streak, if it is long enough. */
  barren_streaks: [EvidenceOf<'barren'>?];
}

/** What the warehouse knows of a package's sources, whatever their schedules are now. */
export interface Evidence {
  range: DayRange;
  writes: Writes;
  runs: Map<string, SourceRuns>;
  rejected: Map<string, EvidenceOf<'rejected'>>;
  full: Map<string, FullListings>;
  /** Runs under other business rules say nothing about what those in force would reject. */
  underRulesInForce: { versions: string[]; rules_since: number };
}

export async function readEvidence(context: ReadContext, package_id: string): Promise<Evidence> {
  const { db, clickhouse, clock } = context;
  const { version_id } = await requirePackage(db, package_id);
  const to = businessDayOf(clock.now());
  const range = { from: addDays(to, 1 - COMPARED_DAYS), to };
  const compared = { package: package_id, ...range };
  const lookback = { ...compared, from: addDays(to, 1 - LOOKBACK_DAYS) };

  // Writes first: the warehouse answers the rest while they are grouped.
  const [writes, runs, listings] = await Promise.all([
    readWrites(clickhouse, compared),
    readBySource<SourceRuns>(clickhouse, SOURCE_RUNS, {
      ...lookback,
      compared_from: range.from,
      fewest_runs: FEWEST_RUNS,
    }),
    readListings(context, lookback, version_id),
  ]);
  return { range, writes, runs, ...listings };
}

/** The evidence that depends on the rules under which each run was made. */
async function readListings(
  context: ReadContext,
  lookback: PackageDays,
  versionInForce: string | null,
): Promise<Pick<Evidence, 'rejected' | 'full' | 'underRulesInForce'>> {
  const { db, clickhouse } = context;
  const rulesOf = await readRules(context, lookback, versionInForce);
  const rulesInForce = rulesOf.get(versionInForce ?? '')?.business_rules;
  const versions = [...rulesOf.keys()];
  const change = await findRulesChange(db, lookback.package);
  const underRulesInForce = {
    versions: versions.filter((id) => isDeepStrictEqual(rulesOf.get(id)?.business_rules, rulesInForce)),
    // Backfilled runs may be older than the first version.
    rules_since: change && change.version_number > 1 ? Date.parse(change.published_at) : 0,
  };
  const [rejected, full] = await Promise.all([
    readBySource<EvidenceOf<'rejected'>>(clickhouse, DOMINANT_RULES, {
      ...lookback,
      ...underRulesInForce,
      fewest_runs: FEWEST_RUNS,
      most_runs: REJECTED.mostRuns,
      fewest_candidates: REJECTED.fewestCandidates,
      percent: REJECTED.percent,
      rules_stage: STAGE_ORDER.business_passed,
    }),
    readBySource<FullListings>(clickhouse, FULL_LISTINGS, {
      ...lookback,
      versions,
      limits: [...rulesOf.values()].map((rules) => rules.listing_limit),
      runs: FEWEST_RUNS,
      percent: SATURATED.percent,
    }),
  ]);
  return { rejected, full, underRulesInForce };
}

/** The publish that last changed one business rule, or any. Null if no version has it. */
export async function findRulesChange(
  db: Queryable,
  packageId: string,
  ruleId?: string,
): Promise<BlockingRule['set_by']> {
  const path = ['business_rules', ...(ruleId === undefined ? [] : [ruleId])];
  const [version] = await db.query<NonNullable<BlockingRule['set_by']>>(sql`
    SELECT version_number, published_at
    FROM (
      SELECT version_number, published_at, rule, lag(rule) OVER (ORDER BY version_number) AS rule_before
      FROM package_version,
        -- Stored rules may lack newer keys, which stand for the implied values.
        LATERAL (
          SELECT (${JSON.stringify(IMPLIED_RULES)}::text::jsonb || rules) #> ${path}::text[] AS rule
        ) setting
      WHERE package_id = ${packageId} AND published_at IS NOT NULL
    ) history
    WHERE rule IS DISTINCT FROM rule_before
    ORDER BY version_number DESC LIMIT 1`);
  return version ?? null;
}

/** The rules of each version that ran in these days, and of the version in force. */
async function readRules(
  { db, clickhouse }: ReadContext,
  days: PackageDays,
  versionInForce: string | null,
): Promise<Map<string, PackageRules>> {
  const ran = await clickhouse.query<{ version_id: string }>(VERSIONS_THAT_RAN, { ...days });
  const versions = await readVersionRules(db, ran.map((row) => row.version_id).concat(versionInForce ?? []));
  return new Map([...versions].map(([versionId, { rules }]) => [versionId, rules]));
}

export interface ScheduledSource {
  source_id: string;
  schedule_period: SchedulePeriod;
  is_running: boolean;
}

type ScheduleGroup = Omit<ScheduledSource, 'source_id'> & { source_ids: string[] };

/** A package's schedules and settings as they are now. */
export interface ScheduleState {
  sources: ScheduledSource[];
  periodChangedAt: Map<string, number>;
  listingLimit: number;
  draftListingLimit: number;
}

/** `periodChangedAt` is read only for the sources in `changesOf`. */
export async function readScheduleState(
  db: Queryable,
  package_id: string,
  changesOf: string[],
): Promise<ScheduleState> {
  return { ...(await readSchedules(db, package_id)), periodChangedAt: await readPeriodChanges(db, changesOf) };
}

export async function readSchedules(
  db: Queryable,
  package_id: string,
): Promise<Omit<ScheduleState, 'periodChangedAt'>> {
  const { version_id } = await requirePackage(db, package_id);
  const latest = await getLatestVersion(db, package_id);
  const inForce = version_id ? await getVersion(db, version_id) : latest;
  // The recurring sources that run or are paused, without those that the draft removes or replaces.
  // Grouped, because a few long rows are read much faster than one for each source.
  const groups = await db.query<ScheduleGroup>(sql`
    SELECT schedule_period, policy.status <> 'paused' AS is_running, json_agg(policy.source_id) AS source_ids
    FROM schedule_policy policy
    WHERE package_id = ${package_id} AND schedule_period > 0
      AND (status = 'paused' OR (${IS_SCHEDULED}))
      AND source_id NOT IN (
        SELECT source_id FROM source
        WHERE package_id = ${package_id} AND (draft_removal OR draft_changes IS NOT NULL)
          AND draft_change(source) IN ('removed', 'replaced')
      )
    GROUP BY 1, 2`);
  const sources = groups.flatMap(({ source_ids, schedule_period, is_running }) =>
    source_ids.map((source_id) => ({ source_id, schedule_period, is_running })),
  );
  return { sources, listingLimit: inForce.rules.listing_limit, draftListingLimit: latest.rules.listing_limit };
}

export async function readPeriodChanges(db: Queryable, sourceIds: string[]): Promise<ScheduleState['periodChangedAt']> {
  const changes = await db.query<{ source_id: string; at: string }>(sql`
    SELECT source_id, max(created_at) AS at FROM frequency_event
    WHERE source_id = ANY (${sourceIds}::text[]) GROUP BY source_id`);
  return new Map(changes.map(({ source_id, at }) => [source_id, Date.parse(at)]));
}
