import type { Schedules } from '../../catalog/schedules.ts';
import type { Demo } from '../../core/contracts/demo.ts';
import { AppError } from '../../core/errors.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';

export type DemoContext = Stores & { schedules: Schedules };

export interface DemoState {
  status: Exclude<Demo['status'], 'absent'>;
  seed: number;
  total_days: number;
  requested_at: string;
}

export const readDemoState = async (db: Queryable): Promise<DemoState | undefined> =>
  (await db.query<DemoState>(sql`SELECT status, seed, total_days, requested_at FROM demo`))[0];

export const readDemo = async (db: Queryable): Promise<Demo> =>
  onlyRow(
    await db.query<Demo>(sql`
      SELECT coalesce(status, 'absent') AS status, coalesce(loaded_days, 0) AS loaded_days,
        coalesce(total_days, 0) AS total_days, has_real_packages
      FROM (SELECT EXISTS (SELECT FROM strategy_package WHERE NOT is_sample AND deleted_at IS NULL)) AS packages (has_real_packages)
      LEFT JOIN demo ON true`),
  );

/** Records the request, which the demo's loop carries out. A demo that is loading or running is left as it is. */
export function requestLoad({ db, clock }: DemoContext, actor: string, { seed = 1, days = 30 } = {}): Promise<Demo> {
  return db.transaction(async (tx) => {
    const at = clock.now();
    const added = await tx.query(sql`
      INSERT INTO demo (status, seed, total_days, requested_at) VALUES ('loading', ${seed}, ${days}, ${at})
      ON CONFLICT DO NOTHING RETURNING 1`);
    if (added.length > 0) await recordAudit(tx, { actor, at, package_id: null }, [{ action: 'demo.load' }]);
    const demo = await readDemo(tx);
    if (demo.status !== 'removing') return demo;
    throw new AppError('conflict', 'DEMO_BEING_REMOVED', 'The sample data is being removed. Load it once that ends.');
  });
}

/** Records the request, which the demo's loop carries out. It also ends a load that is under way. */
export function requestRemoval({ db, clock }: DemoContext, actor: string): Promise<void> {
  return db.transaction(async (tx) => {
    const changed = await tx.query(sql`UPDATE demo SET status = 'removing' WHERE status <> 'removing' RETURNING 1`);
    if (changed.length === 0) return;
    await recordAudit(tx, { actor, at: clock.now(), package_id: null }, [{ action: 'demo.remove' }]);
  });
}

/** A load that starts over, perhaps days later, still ends its history now. Gives nothing if it is no longer wanted. */
export async function noteLoadBegun({ db, clock }: DemoContext): Promise<DemoState | undefined> {
  const [state] = await db.query<DemoState>(sql`
    UPDATE demo SET requested_at = ${clock.now()}, loaded_days = 0 WHERE status = 'loading'
    RETURNING status, seed, total_days, requested_at`);
  return state;
}

/** Says whether the load is still wanted. */
export const noteProgress = async (db: Queryable, loadedDays: number): Promise<boolean> =>
  (await db.query(sql`UPDATE demo SET loaded_days = ${loadedDays} WHERE status = 'loading' RETURNING 1`)).length > 0;

export async function noteLoaded(db: Queryable): Promise<void> {
  await db.query(sql`UPDATE demo SET status = 'running' WHERE status = 'loading'`);
}

export async function noteRemoved(db: Queryable): Promise<void> {
  await db.query(sql`DELETE FROM demo WHERE status = 'removing'`);
}
