import type { Transaction } from '../infra/postgres/database.ts';
import { lockSchedules } from './schedule-lock.ts';

/** Deletes the packages' schedules with their whole past. The caller has locked the packages. */
export async function eraseSchedules(tx: Transaction, packageIds: string[]): Promise<void> {
  await lockSchedules(tx);
  await tx.query('DELETE FROM run_lease WHERE task_id IN (SELECT task_id FROM task WHERE package_id = ANY ($1))', [
    packageIds,
  ]);
  for (const table of ['task', 'frequency_event', 'schedule_policy']) {
    await tx.query(`DELETE FROM ${table} WHERE package_id = ANY ($1)`, [packageIds]);
  }
}
