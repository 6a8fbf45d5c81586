// What a source's earlier runs leave to its next: where its listing may stop, and what to try again.
import { AppError } from '../../core/errors.ts';
import type { AssetRecall, RetriedVideo } from '../../core/contracts/recall.ts';
import { MAX_CANDIDATES } from '../../core/report/run-report.ts';
import { STAGE_ORDER } from '../../core/report/stages.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { TASKS_KEPT_OF_A_SOURCE } from '../../scheduler/task-retention.ts';
import type { ReadContext } from './query.ts';
import { timeOrNull } from './run-sets.ts';

const RECALLED_RUNS = TASKS_KEPT_OF_A_SOURCE;
/** After failing in so many tasks, a video is tried again only when a listing shows it. */
const MOST_TRIES = 4;
const FINAL_FAILURES = ['RESTRICTED_ACCESS', 'NO_CONTENT_URL', 'TOO_LARGE'];

// An empty run tells nothing, and may be that of a blocked crawler.
const runsWhere = (condition: string, order: string, count: number) => `
  SELECT package_id, business_day, started_at, report_id FROM run_total_by_source FINAL
  WHERE source_id = {source_id: String} AND run_count > 0 AND candidate_count > 0 AND NOT is_counts_only AND ${condition}
  ORDER BY ${order} LIMIT ${count}`;
const latestSuccesses = (count: number) => runsWhere(`status = 'succeeded'`, 'started_at DESC', count);
const LONGEST_SUCCESSES = runsWhere(`status = 'succeeded'`, 'candidate_count DESC, started_at DESC', RECALLED_RUNS);
const LATEST_RUNS = runsWhere('true', 'started_at DESC', RECALLED_RUNS);
const RUN_KEY = '(package_id, business_day, started_at, report_id)';

// Only successes count: a run that failed in the middle of a burst wrote its newest videos and not the rest.
// A quiet account's latest listings are all alike, so its longest ones stand in for videos that it has since deleted.
const KNOWN = `
  SELECT asset_key FROM candidate_fact
  WHERE ${RUN_KEY} IN ((${latestSuccesses(RECALLED_RUNS)}) UNION ALL (${LONGEST_SUCCESSES})) AND asset_key != ''
  GROUP BY asset_key
  ORDER BY max(started_at) DESC, argMax(position, started_at), asset_key
  LIMIT ${MAX_CANDIDATES}`;

// A rejection that names no rule is a failure to read the details. A stream that was live has ended by now.
const IS_UNFINISHED = `
  rejected_stage_order >= ${STAGE_ORDER.business_passed} AND NOT has({final: Array(String)}, rejected_reason_code)
  AND (rejected_stage_order > ${STAGE_ORDER.business_passed} OR rejected_rule_id = '' OR ifNull(is_live, false))`;

const TO_RETRY = `
  SELECT url, title, author, author_id, toUnixTimestamp64Milli(published_at) AS published_ms FROM candidate_fact
  WHERE ${RUN_KEY} IN (${latestSuccesses(1)}) AND asset_key != '' AND ${IS_UNFINISHED}
    AND asset_key NOT IN (
      SELECT asset_key FROM candidate_fact
      WHERE ${RUN_KEY} IN (${LATEST_RUNS}) AND ${IS_UNFINISHED}
      GROUP BY asset_key
      HAVING uniqExact(transform(run_id, {run_ids: Array(String)}, {task_ids: Array(String)}, run_id)) >= ${MOST_TRIES}
    )
  ORDER BY position LIMIT 1 BY asset_key`;

type RetryRow = Omit<RetriedVideo, 'published_at'> & { published_ms: number | null };

export async function recallAssets({ db, clickhouse }: ReadContext, runId: string): Promise<AssetRecall> {
  const leases = await db.query<Record<'source_id' | 'source_type' | 'task_id' | 'run_id', string>>(sql`
    SELECT source_id, source_type, task_id, run_id
    FROM (
      SELECT source_id, source_type, task_id FROM task
      WHERE source_id = (SELECT source_id FROM task JOIN run_lease USING (task_id) WHERE run_id = ${runId})
      ORDER BY scheduled_at DESC LIMIT ${RECALLED_RUNS}
    ) latest
    JOIN run_lease USING (task_id)`);
  if (!leases[0]) throw new AppError('not_found', 'RUN_NOT_FOUND', `Run ${runId} was never leased.`);

  const { source_id, source_type } = leases[0];
  const known = source_type === 'account' ? await clickhouse.query<{ asset_key: string }>(KNOWN, { source_id }) : [];
  const toRetry = await clickhouse.query<RetryRow>(TO_RETRY, {
    source_id,
    final: FINAL_FAILURES,
    run_ids: leases.map(({ run_id }) => run_id),
    task_ids: leases.map(({ task_id }) => task_id),
  });
  return {
    known_asset_keys: known.map(({ asset_key }) => asset_key),
    retry: toRetry.map(({ url, title, author, author_id, published_ms }) => ({
      url,
      title: title || null,
      author: author || null,
      author_id,
      published_at: timeOrNull(published_ms),
    })),
  };
}
