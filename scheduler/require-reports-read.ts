import { AppError } from '../core/errors.ts';
import { findReadHorizon, WORKER_PATIENCE_MS, type LeaseContext } from './read-horizon.ts';

/** Refuses to give up on a source's overdue run while its report may still wait in the log. */
export async function requireReportsRead(context: LeaseContext, sourceId: string): Promise<void> {
  const isOverdue = async () => {
    const leases = await context.db.query(
      `SELECT FROM schedule_policy JOIN run_lease ON task_id = open_task_id
       WHERE source_id = $1 AND outcome IS NULL AND lease_expires_at <= $2`,
      [sourceId, context.clock.now()],
    );
    return leases.length > 0;
  };
  if (!(await isOverdue()) || (await findReadHorizon(context, WORKER_PATIENCE_MS)) || !(await isOverdue())) return;
  const message = "This source's last run may have finished: its report is not read yet. Try again shortly.";
  throw new AppError('conflict', 'SOURCE_RUNNING', message);
}
