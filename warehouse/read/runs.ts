import { z } from 'zod';
import { toBusinessTime } from '../../core/calendar.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { TaskRun, TaskRunsQuery } from '../../core/contracts/runs.ts';
import { rate } from '../../core/report/funnel.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { toCounts } from '../model.ts';
import { NOT_UNDONE } from '../write/fold.ts';
import { refreshMirrorsBriefly } from '../write/mirror.ts';
import { findExpiredLeases } from './expired-leases.ts';
import { withLeases } from './leased-runs.ts';
import { clause, type ReadContext } from './query.ts';
import {
  chainsOf,
  firstRuns,
  isReported,
  narrow,
  runNotFound,
  runSetOf,
  runSortKey,
  timeOrNull,
  type RunRow,
  type Scope,
} from './run-sets.ts';

const HAS_KEYWORD = `
  arrayExists(text -> positionCaseInsensitiveUTF8(text, {keyword: String}) > 0, [run_id, task_id, toString(error_code)])
  OR source_id IN (SELECT source_id FROM mirror_source FINAL WHERE positionCaseInsensitiveUTF8(label, {keyword: String}) > 0)`;

const CAPPED_REPORTS = `
  SELECT toString(report_id) AS report_key FROM report
  WHERE run_id IN {run_ids: Array(String)} AND is_listing_capped AND ${NOT_UNDONE}`;

interface PeriodChange {
  run_id: string;
  old_schedule_period: number;
  new_schedule_period: number;
  reason_code: string;
}

export async function listTaskRuns(context: ReadContext, scope: Scope, query: TaskRunsQuery): Promise<Page<TaskRun>> {
  const { page_size, status, keyword } = query;
  const after = readPageToken(query.page_token, z.tuple(runSortKey));
  await refreshMirrorsBriefly(context);
  const runs = narrow(
    withLeases(context.clock, await runSetOf(context, scope, query)),
    status && clause('status = {status: String}', { status }),
    keyword && clause(HAS_KEYWORD, { keyword }),
  );

  const cursor = after && { started_ms: after[0], run_id: after[1] };
  const rows = await firstRuns(context, runs, cursor, page_size + 1);
  const page = toPage(rows, page_size, (run) => [run.started_ms, run.run_id]);
  return { ...page, items: await describeRuns(context, page.items) };
}

export async function readTaskRun(context: ReadContext, run_id: string): Promise<TaskRun> {
  const [run] = (await listTaskRuns(context, { run_id }, { page_size: 1 })).items;
  if (!run) throw runNotFound(run_id);
  return run;
}

function decisionOf(run: RunRow, change: PeriodChange | undefined): TaskRun['frequency_decision'] {
  if (change) return change.new_schedule_period < change.old_schedule_period ? 'sped_up' : 'slowed_down';
  return run.task_id && isReported(run) && run.status !== 'filtered' ? 'unchanged' : null;
}

async function describeRuns({ db, clickhouse }: ReadContext, runs: RunRow[]): Promise<TaskRun[]> {
  const runIds = runs.map((run) => run.run_id);
  const chainOf = await chainsOf(db, runs);
  const leases = await db.query<{ run_id: string; attempt: number }>(
    sql`SELECT run_id, attempt FROM run_lease WHERE run_id = ANY(${runIds})`,
  );
  const changes = await db.query<PeriodChange>(
    sql`SELECT DISTINCT ON (run_id) run_id, old_schedule_period, new_schedule_period, reason_code FROM frequency_event
    WHERE source_id = ANY(${runs.map((run) => run.source_id)}) AND run_id = ANY(${runIds})
    ORDER BY run_id, created_at`,
  );
  const capped = await clickhouse.query<{ report_key: string }>(CAPPED_REPORTS, { run_ids: runIds });
  leases.push(...(await findExpiredLeases({ db, clickhouse }, runIds, leases)));
  const attemptOf = new Map(leases.map((lease) => [lease.run_id, lease.attempt]));
  const changeOf = new Map(changes.map((change) => [change.run_id, change]));
  return runs.map((run) => {
    const change = changeOf.get(run.run_id);
    return {
      ...chainOf(run),
      ...toCounts(run),
      revision: run.revision,
      status: run.status,
      error_code: run.error_code || null,
      attempt: attemptOf.get(run.run_id) ?? null,
      retry_count: run.retry_count,
      scheduled_at: timeOrNull(run.scheduled_ms),
      finished_at: timeOrNull(run.finished_ms),
      is_reported: isReported(run),
      received_at: isReported(run) ? toBusinessTime(run.received_ms) : null,
      is_counts_only: run.is_counts_only,
      is_listing_capped: capped.some(({ report_key }) => report_key === run.report_key),
      not_written_count: run.candidate_count - run.asset_write_count,
      write_rate: rate(run.asset_write_count, run.candidate_count),
      not_ingested_count: run.candidate_count - run.ingested_count,
      schedule_period_before: run.schedule_period_before,
      schedule_period_after: change?.new_schedule_period ?? run.schedule_period_before,
      frequency_decision: decisionOf(run, change),
      frequency_reason_code: change?.reason_code ?? null,
    };
  });
}
