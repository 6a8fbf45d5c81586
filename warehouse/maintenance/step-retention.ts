import { addDays, businessDayOf, type BusinessDay } from '../../core/calendar.ts';
import { STAGE_ORDER, STAGES_PASSED } from '../../core/report/stages.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { asLeader, type FoldContext } from '../write/fold.ts';

/** SQL for the first business day whose steps have not expired. Whoever reads steps must keep to it. */
export const FIRST_DAY_WITH_STEPS = '(SELECT max(before) FROM step_expiry)';

/** SQL for the `kept_rules` of a report that is not trimmed. */
export const COUNT_RULES = `
  arrayZip(untuple(arrayReduce(
    'sumMap',
    arrayMap(c -> arrayMap(s -> (s.stage_order, s.rule_id, s.rule_version), c.steps), candidates),
    arrayMap(
      c -> arrayMap(n -> toUInt64(n = 1),
        arrayEnumerateUniq(arrayMap(s -> (s.stage_order, s.rule_id, s.rule_version), c.steps))),
      candidates
    ),
    arrayMap(c -> arrayMap(s -> toUInt64(1), c.steps), candidates),
    arrayMap(c -> arrayMap(n -> toUInt64(n), arrayEnumerate(c.steps)), candidates)
  )))`;

// `candidates` with only the steps that explode_candidates reads, in their order: the first rejection, the last
// download and the earliest write.
const TRIM_CANDIDATES = `
  arrayMap(
    c -> (
      c.candidate_id, c.url, c.asset_key, c.title, c.author, c.published_ms, c.fetched_ms, c.media_ref, c.stages_passed,
      arrayMap(
        n -> c.steps[n],
        arraySort(arrayDistinct(arrayFilter(n -> n > 0, [
          arrayFirstIndex(s -> NOT s.is_pass, c.steps),
          arrayLastIndex(s -> s.stage_order = ${STAGE_ORDER.downloaded}, c.steps),
          if(
            c.stages_passed = ${STAGES_PASSED.asset_written},
            arraySort((n, s) -> (s.stage_order != ${STAGE_ORDER.asset_written}, s.processed_ms), arrayEnumerate(c.steps), c.steps)[1],
            0
          )
        ])))
      )
    ),
    candidates
  )`;

const DELETIONS = [
  { table: 'step_fact', change: 'DELETE', due: 'business_day < {before: Date}' },
  {
    table: 'report',
    change: `UPDATE is_trimmed = true, kept_rules = (${COUNT_RULES}), candidates = (${TRIM_CANDIDATES})`,
    due: "toDate(started_at, 'Asia/Singapore') < {before: Date} AND NOT is_trimmed",
  },
];
const UNFINISHED = `
  SELECT latest_fail_reason AS failure FROM system.mutations
  WHERE database = currentDatabase() AND table = {table: String} AND NOT is_done`;

/** Null while no step has expired. */
export async function firstDayWithSteps(clickhouse: ClickHouse): Promise<BusinessDay | null> {
  const sql = 'SELECT maxOrNull(before) AS day FROM step_expiry';
  return onlyRow(await clickhouse.query<{ day: BusinessDay | null }>(sql)).day;
}

/** Keeps the steps of today and of so many days before it. What has expired stays expired. */
export async function expireSteps(context: FoldContext, retentionDays: number): Promise<void> {
  const { clickhouse, clock } = context;
  const before = addDays(businessDayOf(clock.now()), -retentionDays);
  if (before <= ((await firstDayWithSteps(clickhouse)) ?? '')) return;
  // As the leader, so that the day does not move under a verification.
  await asLeader(context, () => clickhouse.insert('step_expiry', [JSON.stringify({ before })]));
}

/**
 * Has the engine rewrite the parts that hold expired steps, and says whether none is left. It does not wait:
 * the engine works in the background, and goes on after a restart.
 */
export async function deleteExpiredSteps(clickhouse: ClickHouse): Promise<boolean> {
  const before = await firstDayWithSteps(clickhouse);
  if (before === null) return true;
  let isDone = true;
  for (const { table, change, due } of DELETIONS) {
    const unfinished = await clickhouse.query<{ failure: string }>(UNFINISHED, { table });
    const failure = unfinished.find((mutation) => mutation.failure)?.failure;
    if (failure) throw new Error(`ClickHouse cannot rewrite ${table} to delete expired steps: ${failure}`);
    if (unfinished.length === 0) {
      if ((await clickhouse.query(`SELECT 1 FROM ${table} WHERE ${due} LIMIT 1`, { before })).length === 0) continue;
      await clickhouse.command(`ALTER TABLE ${table} ${change} WHERE ${due} SETTINGS mutations_sync = 0`, { before });
    }
    isDone = false;
  }
  return isDone;
}
