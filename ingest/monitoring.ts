import { SECOND } from '../core/clock.ts';
import type { Monitoring } from '../core/contracts/monitoring.ts';
import { readFailure } from '../infra/job-failures.ts';
import { countLosses } from '../infra/log/kafka/offsets.ts';
import type { LogReader } from '../infra/log/log.ts';
import { onlyRow } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { expireOverdueLeases } from '../scheduler/lease-expiry.ts';
import { readSchedulerMonitoring } from '../scheduler/monitoring.ts';
import { readRebuild } from '../warehouse/maintenance/rebuild.ts';
import { readFailureCauses } from '../warehouse/read/all-runs.ts';
import { lastSevenDays } from '../warehouse/read/query.ts';
import { readState } from '../warehouse/write/state.ts';

const QUEUES = sql`
  SELECT count(*) AS waiting_run_count,
    min(received_at) FILTER (WHERE package_id NOT IN (SELECT package_id FROM open_history)) AS oldest,
    (SELECT count(*) FROM held_report WHERE queue = 'quality' AND status = 'open') AS quality_queue_count,
    (SELECT count(*) FROM held_report WHERE queue = 'unassigned' AND status = 'open') AS unassigned_queue_count
  FROM fold_queue`;

type Queues = Pick<Monitoring, 'waiting_run_count' | 'quality_queue_count' | 'unassigned_queue_count'>;

/** The part that takes only Postgres. */
export async function readBacklog({ db, clock }: Pick<Stores, 'db' | 'clock'>) {
  const [queues, losses] = await Promise.all([db.query<Queues & { oldest: string | null }>(QUEUES), countLosses(db)]);
  const { oldest, ...sizes } = onlyRow(queues);
  const waitedMs = oldest === null ? 0 : Math.max(0, clock.now().getTime() - Date.parse(oldest));
  return { ...sizes, ...losses, rollup_age_seconds: Math.round(waitedMs / SECOND) };
}

export async function readMonitoring(stores: Stores): Promise<Monitoring> {
  const { db, log } = stores;
  await expireOverdueLeases(stores);
  // The rest is worth seeing most of all when the log is down.
  const lagOf = (reader: LogReader) => log.lag(reader).catch(() => null);
  const [
    tasks,
    scheduler,
    warehouse,
    { folded_at },
    { rebuild },
    retention_failure,
    long_change_failure,
    backlog,
    failures,
  ] = await Promise.all([
    readSchedulerMonitoring(stores),
    lagOf('scheduler'),
    lagOf('warehouse'),
    readState(db),
    readRebuild(db),
    readFailure(db, 'retention'),
    readFailure(db, 'long_change'),
    readBacklog(stores),
    readFailureCauses(stores, lastSevenDays(stores)),
  ]);
  return {
    ...tasks,
    ...backlog,
    log_lag: { scheduler, warehouse },
    folded_at,
    rebuild,
    retention_failure,
    long_change_failure,
    failures,
  };
}
