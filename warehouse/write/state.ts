import type { BusinessDay } from '../../core/calendar.ts';
import type { YieldFilter } from '../../core/contracts/lists.ts';
import type { Rebuild } from '../../core/contracts/maintenance.ts';
import { AppError } from '../../core/errors.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';

export interface WarehouseState {
  /** The version of the last fold that finished. */
  watermark: number;
  folded_at: string | null;
  /** Null until the first start has looked at the clock. */
  sealed_through: BusinessDay | null;
  rebuild: (Omit<Rebuild, 'failure'> & { after_run_id: string }) | null;
}

export const readState = async (db: Queryable): Promise<WarehouseState> =>
  onlyRow(
    await db.query<WarehouseState>(
      sql`SELECT mark AS watermark, folded_at, sealed_through, rebuild FROM warehouse_state`,
    ),
  );

/** For what acts on the figures: during a rebuild they lack most runs. */
export async function requireWholeFigures(db: Queryable): Promise<void> {
  if (!(await readState(db)).rebuild) return;
  throw new AppError('conflict', 'FIGURES_REBUILDING', 'The figures are being rebuilt. Try again when that is done.');
}

/** Halfway through a rebuild, productive sources look fruitless. */
export async function refuseYieldDuringRebuild(db: Queryable, filter: YieldFilter): Promise<void> {
  if (filter.min_ingested_count || filter.max_ingested_count !== undefined) await requireWholeFigures(db);
}

/**
 * A row version higher than any before, so that a leader that was presumed dead cannot overwrite its successor.
 * It is also at least the time in microseconds, and so still rises after Postgres is restored to an earlier state.
 */
export async function nextVersion({ db, clock }: Pick<Stores, 'db' | 'clock'>): Promise<number> {
  const rows = await db.query<{ version: number }>(sql`
    UPDATE warehouse_state SET version = greatest(version + 1, ${clock.now().getTime() * 1000}::bigint)
    RETURNING version`);
  return onlyRow(rows).version;
}

export const lastVersion = async (db: Queryable): Promise<number> =>
  onlyRow(await db.query<{ version: number }>(sql`SELECT version FROM warehouse_state`)).version;

/** From now on the past days of these packages change freely: none is sealed, and no change is a revision. */
export async function openHistory(db: Queryable, packageIds: string[]): Promise<void> {
  await db.query(sql`INSERT INTO open_history SELECT unnest(${packageIds}::text[]) ON CONFLICT DO NOTHING`);
}

export const packagesWithOpenHistory = async (db: Queryable): Promise<string[]> =>
  (await db.query<{ package_id: string }>(sql`SELECT package_id FROM open_history`)).map((row) => row.package_id);

export async function closeHistory(db: Queryable, packageIds: string[]): Promise<void> {
  await db.query(sql`DELETE FROM open_history WHERE package_id = ANY (${packageIds}::text[])`);
}
