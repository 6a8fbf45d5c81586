import { lastDayDueForSeal } from '../../core/calendar.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { continueRebuild } from '../maintenance/rebuild.ts';
import { queueEnds, asLeader, foldNext, type FoldContext } from './fold.ts';
import { sealDueDays } from './seal.ts';

/** Whether there is a rebuild, a seal or a fold to do. An idle leader runs only this query. */
export async function hasLeaderWork({ db, clock }: Pick<Stores, 'db' | 'clock'>): Promise<boolean> {
  // Runs of an open history wait: nobody reads it yet, and one large fold is cheaper than many small ones.
  const work = await db.query(sql`
    SELECT FROM warehouse_state
    WHERE rebuild IS NOT NULL OR sealed_through IS NULL OR sealed_through < ${lastDayDueForSeal(clock.now())}::text::date
      OR EXISTS (SELECT FROM fold_queue WHERE package_id NOT IN (SELECT package_id FROM open_history))`);
  return work.length > 0;
}

type Context = FoldContext & Pick<Stores, 'log'>;

/** Does the leader's next piece of work, and says whether there may be more. */
export async function advance(context: Context, signal: AbortSignal): Promise<boolean> {
  if (await continueRebuild(context, signal)) return true;
  await sealDueDays(context, signal);
  return asLeader(context, () => foldNext(context));
}

/** Finishes a rebuild, seals what is due and folds all that is queued now, however much arrives meanwhile. */
export async function catchUp(context: Context, signal: AbortSignal): Promise<void> {
  const { last } = await queueEnds(context.db);
  while (await continueRebuild(context, signal)) signal.throwIfAborted();
  await sealDueDays(context, signal);
  while (last !== null && ((await queueEnds(context.db)).first ?? Infinity) <= last) {
    signal.throwIfAborted();
    await advance(context, signal);
  }
}
