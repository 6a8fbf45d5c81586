import type { Stores } from '../../infra/stores.ts';
import { queueEnds } from './fold-queue.ts';
import { asLeader, foldNext, type FoldContext } from './fold.ts';
import { continueRebuild } from '../maintenance/rebuild.ts';
import { sealDueDays } from './seal.ts';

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
