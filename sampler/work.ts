import { setMaxListeners } from 'node:events';
import { SECOND } from '../core/clock.ts';
import { startLoop, type BackgroundLoop } from '../infra/background-loop.ts';
import { startCallbacks } from './callback-sender.ts';
import type { SamplerContext } from './context.ts';
import { Pacing, type PacingLimits } from './pacing.ts';
import { runTask, type Judging } from './run-task.ts';
import { returnExpiredClaims } from './tables/claims.ts';
import { releaseCallbacksOf } from './tables/outbox.ts';
import { inChange } from './tables/tally.ts';
import { isSuspect, leaseTask, queueDueRechecks, releaseTasksOf } from './tables/tasks.ts';

/** Judges, queues what is due, returns claims and sends callbacks, until stopped. */
export async function startWork(
  context: SamplerContext,
  judging: Judging,
  limits: PacingLimits,
): Promise<BackgroundLoop> {
  const { db, clock, logger, instanceId, callbackUrl } = context;
  await releaseTasksOf(db, instanceId);
  await releaseCallbacksOf(db, clock.now(), instanceId);

  const callbacks = callbackUrl ? startCallbacks(context, callbackUrl) : undefined;
  const judgements = startJudgements(context, judging, limits, () => callbacks?.wake());
  const upkeep = startLoop({ name: 'upkeep', idleMs: SECOND, logger }, async () => {
    await inChange(db, clock.now(), returnExpiredClaims);
    if ((await inChange(db, clock.now(), queueDueRechecks)) > 0) judgements.wake();
    return false;
  });

  return {
    wake() {
      judgements.wake();
      callbacks?.wake();
    },
    stop: async () => void (await Promise.all([upkeep.stop(), judgements.stop(), callbacks?.stop()])),
  };
}

function startJudgements(
  context: SamplerContext,
  judging: Judging,
  limits: PacingLimits,
  onFinish: () => void,
): BackgroundLoop {
  const { db, clock, logger, instanceId } = context;
  const running = new Map<string, Promise<void>>();
  const pacing = new Pacing(judging.render, limits);
  // A site that ends the process costs every running task an attempt. Apart, it cannot use up the others' last ones.
  let runsSuspect = false;

  const loop = startLoop({ name: 'judgements', idleMs: SECOND / 2, logger }, async (stopping) => {
    const task = pacing.hasRoom
      ? await leaseTask(db, clock.now(), instanceId, { skipsSuspects: runsSuspect })
      : undefined;
    if (!task) return false;
    const { lease_id, domain } = task;
    runsSuspect ||= isSuspect(task);
    setMaxListeners(0, stopping);
    const finished = pacing
      .run((render) => runTask(context, { ...judging, render }, task, stopping))
      .catch((err: unknown) => logger.error({ err, domain }, 'A task failed and is taken up again when its lease ends'))
      .finally(() => {
        running.delete(lease_id);
        if (isSuspect(task)) runsSuspect = false;
        loop.wake();
        onFinish();
      });
    running.set(lease_id, finished);
    return true;
  });

  return {
    wake: loop.wake,
    async stop() {
      await loop.stop();
      await Promise.all(running.values());
    },
  };
}
