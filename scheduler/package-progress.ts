// A package's status follows its schedules in a transaction of its own, outside the schedule lock.
// Housekeeping repeats both steps for all packages, which makes up for a stop in between.
import { withoutClosedPackages } from '../catalog/changes/closed-packages.ts';
import { markPackagesCompleted, markPackagesRunning } from '../catalog/packages/package-status.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../infra/postgres/sql.ts';
import type { SchedulerContext } from './schedule-lock.ts';

type Scope = string[] | 'all';

// A scalar subquery stays one index probe for each package, where EXISTS may become a scan of every schedule.
const hasSchedule = (condition: Sql) => sql`
  (SELECT true FROM schedule_policy WHERE package_id = package.package_id AND ${condition} LIMIT 1) IS NOT NULL`;

/** Skips a package that is being edited, so that no worker or log reader waits. Housekeeping returns to it. */
async function lockPackages(tx: Transaction, among: Scope, condition: Sql): Promise<string[]> {
  const rows = await tx.query<{ package_id: string }>(sql`
    SELECT package_id FROM strategy_package package
    WHERE ${allOf(among !== 'all' && sql`package_id = ANY (${among}::text[])`, condition)}
    FOR NO KEY UPDATE OF package SKIP LOCKED`);
  return rows.map(({ package_id }) => package_id);
}

/** A pending package starts to run when one of its sources has been leased. */
export async function startPackages({ db, clock }: SchedulerContext, among: Scope): Promise<void> {
  if (among.length === 0) return;
  const hasStarted = sql`status = 'pending' AND ${hasSchedule(sql`status IN ('active', 'completed', 'error')`)}`;
  await db.transaction(async (tx) => markPackagesRunning(tx, await lockPackages(tx, among, hasStarted), clock.now()));
}

/** Locks only the packages that seem finished. The catalog decides whether they are. */
export async function completePackages({ db, clock }: SchedulerContext, among: Scope): Promise<void> {
  if (among.length === 0) return;
  const seemsFinished = sql`
    status IN ('pending', 'running', 'needs_attention', 'paused') AND NOT is_kept_open
    AND ${hasSchedule(sql`status = 'completed'`)}
    AND NOT (${hasSchedule(sql`status IN ('draft', 'pending', 'active', 'paused', 'error')`)})`;
  await db.transaction(async (tx) => {
    // Halfway through a long change, a package may have lost its old sources and still lack its new ones.
    const packageIds = await withoutClosedPackages(tx, await lockPackages(tx, among, seemsFinished));
    await markPackagesCompleted(tx, packageIds, clock.now());
  });
}
