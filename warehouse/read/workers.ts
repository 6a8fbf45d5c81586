import { groupBy, sumOf } from '../../core/collections.ts';
import type { WorkerList } from '../../core/contracts/workers.ts';
import type { LeaseContext } from '../../scheduler/lease-expiry.ts';
import { describeWorkers } from '../../scheduler/monitoring.ts';
import { bringUpToDate, matchRuns } from './all-runs.ts';
import { clause, lastSevenDays, type ReadContext } from './query.ts';
import { narrow, selectRuns } from './run-sets.ts';

const MOST_CAUSES = 50;

interface Outcome {
  worker_id: string;
  status: 'succeeded' | 'failed';
  cause: string;
  total: number;
}

/** The counts come from the runs that `GET /runs` lists, so each leads to as many rows. */
export async function listWorkers(context: ReadContext & LeaseContext): Promise<WorkerList> {
  await bringUpToDate(context);
  const range = lastSevenDays(context);
  const ended = narrow(await matchRuns(context, range), clause("status IN ('succeeded', 'failed')"));
  const { text, parameters } = selectRuns("run_id, status, if(status = 'failed', error_code, '') AS cause", ended);
  const [workers, outcomes] = await Promise.all([
    describeWorkers(context.db, context.clock.now()),
    // A run may start some time after it was leased.
    context.clickhouse.query<Outcome>(
      `SELECT worker_id, status, cause, count() AS total
      FROM (${text}) AS run
      JOIN (SELECT run_id, worker_id FROM mirror_lease FINAL WHERE toDate(leased_at) >= {from: Date} - 7) AS lease
        USING run_id
      GROUP BY worker_id, status, cause
      ORDER BY total DESC, cause`,
      parameters,
    ),
  ]);
  const outcomesOf = groupBy(outcomes, (outcome) => outcome.worker_id);
  const items = workers.map((worker) => {
    const withStatus = (status: Outcome['status']) =>
      outcomesOf.get(worker.worker_id)?.filter((outcome) => outcome.status === status) ?? [];
    const failures = withStatus('failed').map(({ cause, total }) => ({ error_code: cause || null, run_count: total }));
    return {
      ...worker,
      succeeded_run_count: sumOf(withStatus('succeeded'), (outcome) => outcome.total),
      failed_run_count: sumOf(failures, (failure) => failure.run_count),
      failures: failures.slice(0, MOST_CAUSES),
    };
  });
  return { ...range, items, next_page_token: null };
}
