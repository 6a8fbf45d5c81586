import { toBusinessTime } from '../../core/calendar.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';

type CopiedLease = Record<'run_id' | 'task_id' | 'source_id' | 'version_id' | 'worker_id' | 'outcome', string> &
  Record<'attempt' | 'retry_count' | 'schedule_period_before' | 'scheduled_ms' | 'leased_ms', number>;

type ExpiredLease = CopiedLease & { scheduled_at: string };

const COPIED_LEASES = `
  SELECT run_id, task_id, source_id, version_id, worker_id, outcome, attempt, retry_count, schedule_period_before,
    toUnixTimestamp64Milli(scheduled_at) AS scheduled_ms, toUnixTimestamp64Milli(leased_at) AS leased_ms
  FROM mirror_lease FINAL WHERE run_id IN {runs: Array(String)}`;

const LEASED_ID = /^run_[0-9a-f]{32}$/;

/** The leases that the retention has deleted from Postgres, from their copies. `found` are those that Postgres gave. */
export async function findExpiredLeases(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  runIds: string[],
  found: { run_id: string }[] = [],
): Promise<ExpiredLease[]> {
  const foundIds = new Set(found.map(({ run_id }) => run_id));
  const missing = runIds.filter((id) => !foundIds.has(id) && LEASED_ID.test(id));
  if (missing.length === 0) return [];
  const { last_run_id } = onlyRow(await db.query<{ last_run_id: string }>(sql`SELECT last_run_id FROM task_expiry`));
  const runs = missing.filter((id) => id <= last_run_id);
  if (runs.length === 0) return [];
  const copies = await clickhouse.query<CopiedLease>(COPIED_LEASES, { runs });
  return copies.map((lease) => ({ ...lease, scheduled_at: toBusinessTime(lease.scheduled_ms) }));
}
