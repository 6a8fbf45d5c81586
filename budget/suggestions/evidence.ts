import { isDeepStrictEqual } from 'node:util';
import { requirePackage } from '../../catalog/packages/require-package.ts';
import { addDays, businessDayOf, type DayRange } from '../../core/business-day.ts';
import type { Suggestion } from '../../core/contracts/suggestions.ts';
import { completeRules, type PackageRules } from '../../core/package-rules.ts';
import { statement } from '../../infra/sql-files.ts';
import type { ReadContext } from '../../warehouse/read/subject.ts';
import { readBySource, readWrites, type PackageDays, type RunCounts } from '../overlap/read-writes.ts';
import type { Writes } from '../overlap/writes.ts';
import { COMPARED_DAYS, FEWEST_RUNS, LOOKBACK_DAYS, REJECTED, SATURATED } from './thresholds.ts';

const SOURCE_RUNS = statement('clickhouse', 'budget/source-runs');
const DOMINANT_RULES = statement('clickhouse', 'budget/dominant-rules');
const FULL_LISTINGS = statement('clickhouse', 'budget/full-listings');
const VERSIONS_THAT_RAN = `
  SELECT DISTINCT version_id FROM run_total
  WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}`;

type EvidenceOf<Kind> = Extract<Suggestion, { kind: Kind }>['evidence'];
export type FullListings = Omit<EvidenceOf<'saturated'>, 'since'> & { first_ms: number; last_ms: number };

interface SourceRuns extends Omit<RunCounts, 'uncompared_run_count'> {
  /** Those that name their videos. */
  succeeded_run_count: number;
  /** The present one, if it is long enough. */
  barren_streaks: [EvidenceOf<'barren'>?];
}

/** What the warehouse knows of a package's sources, whatever their schedules are now. */
export interface Evidence {
  range: DayRange;
  writes: Writes;
  runs: Map<string, SourceRuns>;
  rejected: Map<string, EvidenceOf<'rejected'>>;
  full: Map<string, FullListings>;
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
): Promise<Pick<Evidence, 'rejected' | 'full'>> {
  const { clickhouse } = context;
  const rulesOf = await readRules(context, lookback, versionInForce);
  const rulesInForce = rulesOf.get(versionInForce ?? '')?.business_rules;
  const versions = [...rulesOf.keys()];
  const [rejected, full] = await Promise.all([
    readBySource<EvidenceOf<'rejected'>>(clickhouse, DOMINANT_RULES, {
      ...lookback,
      // What other rules rejected says nothing of what these would.
      versions: versions.filter((id) => isDeepStrictEqual(rulesOf.get(id)?.business_rules, rulesInForce)),
      fewest_runs: FEWEST_RUNS,
      most_runs: REJECTED.mostRuns,
      fewest_candidates: REJECTED.fewestCandidates,
      percent: REJECTED.percent,
    }),
    readBySource<FullListings>(clickhouse, FULL_LISTINGS, {
      ...lookback,
      versions,
      limits: [...rulesOf.values()].map((rules) => rules.listing_limit),
      runs: FEWEST_RUNS,
      percent: SATURATED.percent,
    }),
  ]);
  return { rejected, full };
}

/** By version: of those that ran in these days, and of the one in force. */
async function readRules(
  { db, clickhouse }: ReadContext,
  days: PackageDays,
  versionInForce: string | null,
): Promise<Map<string, PackageRules>> {
  const ran = await clickhouse.query<{ version_id: string }>(VERSIONS_THAT_RAN, { ...days });
  const versions = await db.query<{ version_id: string; rules: PackageRules }>(
    'SELECT version_id, rules FROM package_version WHERE version_id = ANY ($1::text[]) OR version_id = $2',
    [ran.map((row) => row.version_id), versionInForce],
  );
  return new Map(versions.map(({ version_id, rules }) => [version_id, completeRules(rules)]));
}
