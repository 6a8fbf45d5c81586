import { toBusinessTime } from '../../core/business-day.ts';
import type { TaskRun, TaskRunQuery } from '../../core/contracts/runs.ts';
import { rate } from '../../core/funnel.ts';
import { readPageToken, toPage, type Page } from '../../core/page-token.ts';
import type { Queryable } from '../../storage/database.ts';
import { toCounts } from '../measures.ts';
import { chainsOf, optionalTime } from './run-chain.ts';
import { resolveScope, runNotFound, type DrillContext, type Subject } from './scope.ts';
import { runSortKey, sortKeyOf, walkRuns, type RunRow } from './walk-runs.ts';

type Decision = NonNullable<TaskRun['frequency_decision']>;

const HAS_KEYWORD = `(
  arrayExists(text -> positionCaseInsensitiveUTF8(text, {keyword: String}) > 0, [run_id, task_id, error_code])
  OR source_id IN (
    SELECT source_id FROM mirror_source FINAL
    WHERE package_id = {package_id: String} AND positionCaseInsensitiveUTF8(label, {keyword: String}) > 0
  )
)`;

/** Newest first. */
export async function listTaskRuns(
  context: DrillContext,
  subject: Subject,
  query: TaskRunQuery,
): Promise<Page<TaskRun>> {
  const { page_size, keyword, status } = query;
  const scope = await resolveScope(context, subject);
  const after = readPageToken(query.page_token, runSortKey);
  const runs: RunRow[] = [];
  for await (const batch of walkRuns(context.clickhouse, scope, {
    filters: query,
    conditions: [...(status ? ['status = {status: String}'] : []), ...(keyword ? [HAS_KEYWORD] : [])],
    parameters: { status, keyword },
    start: after && { key: after, isIncluded: false },
    batchSize: page_size + 1,
  })) {
    runs.push(...batch);
    if (runs.length > page_size) break;
  }
  const page = toPage(runs, page_size, sortKeyOf);
  return { ...page, items: await toTaskRuns(context.db, page.items) };
}

export async function showTaskRun(context: DrillContext, runId: string): Promise<TaskRun> {
  const [run] = (await listTaskRuns(context, { run_id: runId }, { page_size: 1 })).items;
  if (!run) throw runNotFound(runId);
  return run;
}

async function toTaskRuns(db: Queryable, runs: RunRow[]): Promise<TaskRun[]> {
  const [chainOf, decisions] = await Promise.all([chainsOf(db, runs), decisionsOf(db, runs)]);
  return runs.map((run) => {
    const { run_count: _, ...counts } = toCounts(run);
    const decision = decisions.get(run.run_id) ?? null;
    return {
      ...chainOf(run),
      revision: run.revision,
      status: run.status,
      error_code: run.error_code || null,
      attempt: run.task_id ? run.retry_count + 1 : null,
      scheduled_at: optionalTime(run.scheduled_ms),
      finished_at: optionalTime(run.finished_ms),
      received_at: toBusinessTime(run.received_ms),
      is_counts_only: run.is_counts_only,
      ...counts,
      not_written_count: run.candidate_count - run.asset_write_count,
      not_ingested_count: run.candidate_count - run.ingested_count,
      write_rate: rate(run.asset_write_count, run.candidate_count),
      schedule_period_before: run.schedule_period_before,
      schedule_period_after: decision?.new_schedule_period ?? run.schedule_period_before,
      frequency_decision: decision,
    };
  });
}

async function decisionsOf(db: Queryable, runs: RunRow[]): Promise<Map<string, Decision>> {
  const events = await db.query<Decision & { run_id: string }>(
    `SELECT DISTINCT ON (run_id) run_id, frequency_event_id, old_schedule_period, new_schedule_period, reason_code,
       business_pass_count, rule_version
     FROM frequency_event WHERE source_id = ANY($1::text[]) AND run_id = ANY($2::text[])
     ORDER BY run_id, created_at`,
    [runs.map((run) => run.source_id), runs.map((run) => run.run_id)],
  );
  return new Map(events.map(({ run_id, ...decision }) => [run_id, decision]));
}
