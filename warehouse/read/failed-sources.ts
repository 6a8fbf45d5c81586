import type { RetryRequest } from '../../core/contracts/run-controls.ts';
import type { LeaseContext } from '../../scheduler/lease-expiry.ts';
import type { FailedSource } from '../../scheduler/run-controls.ts';
import { bringUpToDate, matchRuns } from './all-runs.ts';
import { withLeases } from './leased-runs.ts';
import { clause, type ReadContext } from './query.ts';
import { narrow, openRange, selectRuns, type RunSet } from './run-sets.ts';

/** The sources of the runs that a retry names. A cancelled run is retried only by its id. */
export async function findFailedSources(
  context: ReadContext & LeaseContext,
  { filter, run_ids }: RetryRequest,
): Promise<FailedSource[]> {
  await bringUpToDate(context);
  const everyRun: RunSet = { range: openRange({}), conditions: [], isOfOneSource: false };
  const runs = run_ids
    ? narrow(
        withLeases(context.clock, everyRun, { withEveryState: true, runIds: run_ids }),
        clause("status IN ('failed', 'cancelled')"),
      )
    : await matchRuns(context, { ...filter, status: 'failed' });
  const { text, parameters } = selectRuns(
    `source_id, count() AS total, argMax(run_id, (started_at, run_id)) AS latest_run_id,
    toUnixTimestamp64Milli(max(started_at)) AS started_ms`,
    runs,
  );
  const rows = await context.clickhouse.query<{
    source_id: string;
    total: number;
    latest_run_id: string;
    started_ms: number;
  }>(`${text} GROUP BY source_id`, parameters);
  return rows.map(({ total, latest_run_id, ...source }) => ({ ...source, run_count: total, run_id: latest_run_id }));
}
