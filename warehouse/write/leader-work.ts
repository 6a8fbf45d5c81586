import { lastDayDueForSeal } from '../../core/business-day.ts';
import type { Stores } from '../../infra/stores.ts';

// A fold costs about the same for few runs as for many, and nobody is waiting for a past that is half written.
const WORK = `
  SELECT FROM warehouse_state
  WHERE rebuild IS NOT NULL OR sealed_through IS NULL OR sealed_through < $1::text::date
    OR EXISTS (SELECT FROM fold_queue WHERE package_id NOT IN (SELECT package_id FROM open_history))`;

/** Whether there is a rebuild, a seal or a fold to do. It is all that an idle leader asks. */
export const hasLeaderWork = async ({ db, clock }: Pick<Stores, 'db' | 'clock'>): Promise<boolean> =>
  (await db.query(WORK, [lastDayDueForSeal(clock.now())])).length > 0;
