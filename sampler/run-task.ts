import { DAY, MINUTE, SECOND } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import type { SamplerContext } from './context.ts';
import type { JudgeSettings } from './contracts/judgement.ts';
import { DownloaderDelay, waitingOut } from './downloader-client.ts';
import { judgeDomain } from './judge/index.ts';
import type { RenderPort } from './judge/render-port.ts';
import { findRobots } from './tables/robots.ts';
import { findRule } from './tables/rules.ts';
import { inChange } from './tables/tally.ts';
import {
  finishTask,
  postponeTask,
  renewLease,
  TASK_LEASE_MS,
  type LeasedTask,
  type TaskCause,
} from './tables/tasks.ts';
import { after } from './tables/values.ts';
import { recordSampling } from './verdicts.ts';

const MAX_ATTEMPTS = 5;
const PATIENCE_MS = { rate_limit: 10 * MINUTE, outage: 2 * MINUTE };

export interface Judging {
  render: RenderPort;
  settings: JudgeSettings;
}

/** Takes a leased task to its verdict, or puts it back. */
export async function runTask(
  context: SamplerContext,
  judging: Judging,
  task: LeasedTask & TaskCause,
  stopping: AbortSignal,
): Promise<void> {
  const { db, clock, logger, meters } = context;
  const { domain } = task;
  if (await dropIfNeedless(context, task)) return;
  if (task.attempt_count > MAX_ATTEMPTS) return recordSampling(context, task, null);

  const abandoned = new AbortController();
  const abandon = () => abandoned.abort();
  const { signal } = abandoned;
  let waitsFor: string | null = null;
  const renewal = setInterval(() => {
    renewLease(db, clock.now(), task, waitsFor).then(
      (isHeld) => isHeld || abandon(),
      (err: unknown) => logger.warn({ err, domain }, 'A lease could not be renewed'),
    );
  }, TASK_LEASE_MS / 3);
  const render = waitingOut(judging.render, PATIENCE_MS, (delay) => void (waitsFor = delay?.message ?? null));

  stopping.addEventListener('abort', abandon);
  try {
    stopping.throwIfAborted();
    const robots = await findRobots(db, domain);
    const endTiming = meters.judgementSeconds.startTimer();
    const sampling = await judgeDomain(domain, { render, robots, settings: judging.settings, clock, signal });
    endTiming();
    meters.judgements.inc({ verdict: sampling.judgement.verdict, reason: sampling.judgement.reason_code });
    await recordSampling(context, task, sampling);
  } catch (err) {
    if (stopping.aborted || signal.aborted) return await postponeTask(db, task, { countsAsAttempt: false });
    const isDelay = err instanceof DownloaderDelay;
    if (isDelay) logger.warn({ domain, reason: err.message }, 'A judgement is put off');
    else logger.error({ err, domain }, 'A judgement failed');
    const pauseMs = isDelay ? Math.min(Math.max(err.retryAfterMs, MINUTE), DAY) : SECOND * 2 ** task.attempt_count;
    await postponeTask(db, task, {
      until: after(clock.now(), pauseMs),
      reason: messageOf(err),
      countsAsAttempt: !isDelay,
    });
  } finally {
    // A request that ran beside the one that ended the judgement may still be open.
    abandon();
    clearInterval(renewal);
    stopping.removeEventListener('abort', abandon);
  }
}

/** Drops a task that was queued just as the previous one finished, and whose domain is therefore not due. */
async function dropIfNeedless({ db, clock }: SamplerContext, task: LeasedTask & TaskCause): Promise<boolean> {
  if (task.kind === 'signal') return false;
  const rule = await findRule(db, task.domain);
  if (!rule || new Date(rule.next_check_at) <= clock.now()) return false;
  return (await inChange(db, clock.now(), (change) => finishTask(change, task, task.kind))) !== undefined;
}
