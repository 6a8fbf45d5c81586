import { AppError } from '../core/errors.ts';
import { MAX_CANDIDATES } from '../core/report/run-report.ts';
import { onlyRow, type Queryable } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';

const MEASURE = statement('postgres', 'ingest/measure-backlog');

/** Each is some seconds of work. More unread bytes would also outlast the memory of what the intake has parsed. */
const LIMITS = { unread_bytes: 48 * 1024 * 1024, unread_reports: 50_000, unfolded_candidates: 250_000 };
type Backlog = typeof LIMITS;

export const warehouseBusy = () =>
  new AppError('rate_limited', 'WAREHOUSE_BUSY', 'The warehouse is still working through earlier reports. Try again.');

export async function isBacklogFull(db: Queryable): Promise<boolean> {
  const backlog = onlyRow(await db.query<Backlog>(MEASURE, [MAX_CANDIDATES]));
  return (
    backlog.unread_bytes > LIMITS.unread_bytes ||
    backlog.unread_reports > LIMITS.unread_reports ||
    backlog.unfolded_candidates > LIMITS.unfolded_candidates
  );
}
