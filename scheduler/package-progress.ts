// A package's status follows its schedules in a transaction of its own, outside the schedule lock.
// Housekeeping repeats both steps for all packages, which makes up for a stop in between.
import { markPackagesCompleted, markPackagesRunning } from '../catalog/packages/package-status.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';
import type { SchedulerContext } from './schedule-lock.ts';

const FIND_STARTED = statement('postgres', 'scheduler/find-started-packages');
const FIND_FINISHED = statement('postgres', 'scheduler/find-finished-packages');

type Scope = string[] | 'all';

async function lockPackages(tx: Transaction, sql: string, among: Scope): Promise<string[]> {
  const rows = await tx.query<{ package_id: string }>(sql, [among === 'all' ? null : among]);
  return rows.map(({ package_id }) => package_id);
}

export async function startPackages({ db, clock }: SchedulerContext, among: Scope): Promise<void> {
  if (among.length === 0) return;
  await db.transaction(async (tx) => {
    await markPackagesRunning(tx, await lockPackages(tx, FIND_STARTED, among), clock.now());
  });
}

export async function completePackages({ db, clock }: SchedulerContext, among: Scope): Promise<void> {
  if (among.length === 0) return;
  await db.transaction(async (tx) => {
    await markPackagesCompleted(tx, await lockPackages(tx, FIND_FINISHED, among), clock.now());
  });
}
