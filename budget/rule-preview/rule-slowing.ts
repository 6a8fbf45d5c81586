// Slowing that a business rule caused, and that would not have happened now that the rule is looser or gone.
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { getLatestVersion, getVersion } from '../../catalog/packages/versions.ts';
import { fingerprintOf, refuseIfSelectionChanged } from '../../catalog/sources/match-sources.ts';
import { loosenedRules } from '../../core/business-rules/loosened.ts';
import { findRuleProblems } from '../../core/business-rules/problems.ts';
import { compileForRecords, fieldsReadBy } from '../../core/business-rules/recorded.ts';
import { BUSINESS_RULE_IDS, type BusinessRuleId } from '../../core/business-rules/vocabulary.ts';
import { businessDayOf } from '../../core/calendar.ts';
import { DAY } from '../../core/clock.ts';
import { groupBy } from '../../core/collections.ts';
import { MAX_LISTED_REVERSIONS, type RuleSlowing } from '../../core/contracts/frequency-events.ts';
import type { PackageVersion } from '../../core/contracts/versions.ts';
import { judgeYield } from '../../core/ladder.ts';
import type { Actor } from '../../core/roles.ts';
import { chunksOf } from '../../infra/batches.ts';
import { callers } from '../../infra/postgres/locks.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { takeTurns } from '../../infra/turns.ts';
import { withRules } from '../../scheduler/attempt-store.ts';
import { outcomeOf, saveReversions, type Reversion } from '../../scheduler/frequency-events.ts';
import { changeSchedules } from '../../scheduler/schedule-lock.ts';
import { findSlowing } from '../../scheduler/take-back.ts';
import { readRejectedCandidates } from '../../warehouse/read/judged-videos.ts';
import type { ReadContext } from '../../warehouse/read/query.ts';
import { runSetOf } from '../../warehouse/read/run-sets.ts';

const LOOKS_BACK = 180 * DAY;
const RUNS_AT_ONCE = 200;

interface SlowingRun {
  run_id: string;
  source_id: string;
  version_id: string;
  business_pass_count: number;
  leased_at: string;
  created_at: string;
}

type BlamedRun = SlowingRun & { rule_ids: BusinessRuleId[] };

export async function previewRuleSlowing(
  context: ReadContext,
  packageId: string,
  rules: 'published' | 'draft',
): Promise<RuleSlowing> {
  const runs = await findBlamedRuns(context, packageId, rules);
  return summaryOf(runs, await findSlowing(context.db, idsOf(runs), context.clock.now()));
}

export async function takeBackRuleSlowing(
  context: ReadContext,
  actor: Actor,
  packageId: string,
  fingerprint: string | undefined,
): Promise<RuleSlowing> {
  const runs = await findBlamedRuns(context, packageId, 'published');
  return changeSchedules(context, async (tx, now) => {
    const reversions = await findSlowing(tx, idsOf(runs), now);
    refuseIfSelectionChanged(reversions.map(outcomeOf), fingerprint);
    await saveReversions(tx, reversions, { actor: actor.name, reason: 'RULE_LOOSENED', now });
    return summaryOf(runs, reversions);
  });
}

const idsOf = (runs: SlowingRun[]) => runs.map(({ run_id }) => run_id);

function summaryOf(runs: BlamedRun[], reversions: Reversion[]): RuleSlowing {
  const sourceIds = new Set(reversions.map(({ source_id }) => source_id));
  const blamed = new Set(runs.flatMap((run) => (sourceIds.has(run.source_id) ? run.rule_ids : [])));
  return {
    rule_ids: BUSINESS_RULE_IDS.filter((id) => blamed.has(id)),
    fingerprint: fingerprintOf(reversions.map(outcomeOf)),
    source_count: reversions.length,
    changes: reversions.slice(0, MAX_LISTED_REVERSIONS),
  };
}

async function findBlamedRuns(context: ReadContext, packageId: string, rules: 'published' | 'draft') {
  const { db, clock } = context;
  const { version_id } = await requirePackage(db, packageId);
  if (version_id === null) return [];
  const version = await (rules === 'draft' ? getLatestVersion(db, packageId) : getVersion(db, version_id));
  if (findRuleProblems(version.rules.business_rules).length > 0) return [];

  const published = await db.query<{ version_id: string }>(sql`
    SELECT version_id FROM package_version WHERE package_id = ${packageId} AND published_at IS NOT NULL`);
  const blamed: BlamedRun[] = [];
  for (const earlier of await withRules(db, published)) {
    if (loosenedRules(earlier.rules.business_rules, version.rules.business_rules).length === 0) continue;
    // Publishing ends a source that the draft removes or replaces, so there is nothing to give back to it.
    const runs = await db.query<SlowingRun>(sql`
      SELECT run_id, source_id, lease.version_id, event.business_pass_count, lease.leased_at, event.created_at
      FROM frequency_event event JOIN run_lease lease USING (run_id) JOIN source USING (source_id)
      WHERE event.package_id = ${packageId} AND event.created_at > ${new Date(clock.now().getTime() - LOOKS_BACK)}
        AND event.reason_code = 'LOW_YIELD' AND NOT event.is_reverted AND lease.version_id = ${earlier.version_id}
        AND NOT (${rules === 'draft'}::boolean AND coalesce(draft_change(source) IN ('removed', 'replaced'), false))
      ORDER BY lease.leased_at`);
    for (const batch of chunksOf(runs, RUNS_AT_ONCE)) blamed.push(...(await blame(context, batch, earlier, version)));
  }
  return blamed;
}

/** Those of the runs, all made under `earlier`, that would not have been low in yield under the rules of `version`. */
async function blame(
  context: ReadContext,
  runs: SlowingRun[],
  earlier: Pick<PackageVersion, 'rules'>,
  { package_id, rules: { business_rules } }: PackageVersion,
): Promise<BlamedRun[]> {
  const giveWay = takeTurns(callers.getStore()?.left);
  // A run's day is by its crawler's clock, which may be off.
  const from = businessDayOf(Math.min(...runs.map((run) => Date.parse(run.leased_at))) - DAY);
  const to = businessDayOf(Math.max(...runs.map((run) => Date.parse(run.created_at))) + DAY);
  const rejected = await readRejectedCandidates(
    context.clickhouse,
    await runSetOf(context, { package_id }, { from, to }),
    {
      runIds: idsOf(runs),
      ruleIds: loosenedRules(earlier.rules.business_rules, business_rules),
      fields: fieldsReadBy(business_rules),
    },
  );
  const rejectedByRun = groupBy(rejected, (candidate) => candidate.run_id);
  const judge = compileForRecords(business_rules);

  const blamed: BlamedRun[] = [];
  for (const run of runs) {
    const gainedFrom: BusinessRuleId[] = [];
    const isLow = () => judgeYield(run.business_pass_count + gainedFrom.length, earlier.rules) === 'LOW_YIELD';
    for (const candidate of rejectedByRun.get(run.run_id) ?? []) {
      await giveWay();
      const verdict = judge(candidate);
      if (verdict.result === 'undecided' ? verdict.isKept : verdict.result === 'pass')
        gainedFrom.push(candidate.rule_id);
      if (!isLow()) break;
    }
    if (!isLow()) blamed.push({ ...run, rule_ids: gainedFrom });
  }
  return blamed;
}
