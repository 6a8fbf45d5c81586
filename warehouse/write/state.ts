import type { BusinessDay } from '../../core/business-day.ts';
import type { Rebuild } from '../../core/contracts/maintenance.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import type { Stores } from '../../infra/stores.ts';

export interface WarehouseState {
  mark: number;
  folded_at: string | null;
  /** Null until the first start has looked at the clock. */
  sealed_through: BusinessDay | null;
  rebuild: (Omit<Rebuild, 'failure'> & { after_run_id: string }) | null;
}

export const readState = async (db: Queryable): Promise<WarehouseState> =>
  onlyRow(await db.query<WarehouseState>('SELECT mark, folded_at, sealed_through, rebuild FROM warehouse_state'));

/**
 * A row version higher than any before, so that a leader that was presumed dead cannot overwrite its successor.
 * It is also at least the time in microseconds, and so still rises after Postgres is restored to an earlier state.
 */
export async function nextVersion({ db, clock }: Pick<Stores, 'db' | 'clock'>): Promise<number> {
  const rows = await db.query<{ version: number }>(
    'UPDATE warehouse_state SET version = greatest(version + 1, $1::bigint) RETURNING version',
    [clock.now().getTime() * 1000],
  );
  return onlyRow(rows).version;
}
