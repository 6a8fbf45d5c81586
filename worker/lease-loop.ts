import { z } from 'zod';
import { CrawlbookError } from '../client/index.ts';
import { SECOND } from '../core/clock.ts';
import type { LeasedTask } from '../core/contracts/tasks.ts';
import { messageOf } from '../core/errors.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { RunContext, WorkerContext, WorkerSettings } from './context.ts';
import { Interruption } from './crawler.ts';
import { runTask } from './run-task.ts';
import { backoffMs, createExclusive, createPacer, createSleeper, pause } from './waiting.ts';

// A lease that is on its way when the worker stops gets this long to arrive, so that it can be handed back.
const LAST_LEASE_MS = 3 * SECOND;

interface Lane {
  platform: Platform;
  shared: Pick<RunContext, 'pace' | 'paceDownload' | 'lastServed'>;
  runs: Map<AbortController, Promise<void>>;
}

function createPacers({ gapMs, extractionGapMs }: WorkerSettings, platform: Platform) {
  const [paceDownload, paceExtraction] = [createPacer(gapMs[platform]), createPacer(extractionGapMs[platform])];
  const pace = (signal: AbortSignal) => paceExtraction(signal).then(() => paceDownload(signal));
  return { pace, paceDownload };
}

/**
 * Leases and runs tasks until `stop` aborts, and then lets the runs finish or interrupts them.
 * Rejects with the `CrawlbookError` if the server turns the worker away.
 */
export async function runLeaseLoop(context: WorkerContext, stop: AbortSignal): Promise<void> {
  const { settings, client, spool, store, logger } = context;
  const serves = context.listers.map(({ platform, source_type }) => ({ platform, source_type }));
  const lanes = [...new Set(serves.map(({ platform }) => platform))].map((platform): Lane => ({
    platform,
    shared: { ...createPacers(settings, platform), lastServed: {} },
    runs: new Map(),
  }));
  const exclusive = createExclusive();
  const sleeper = createSleeper();
  const leasing = new AbortController();
  let isStoreInDoubt = false;
  let hasReachedServer = false;

  function start(lane: Lane, task: LeasedTask): void {
    const [interruption, finished] = [new AbortController(), new AbortController()];
    const { run_id, source_id, platform } = task;
    const run: RunContext = {
      ...context,
      ...lane.shared,
      ...{ task, exclusive, signal: interruption.signal },
      logger: logger.child({ run_id, source_id, platform }),
    };
    if (stop.aborted) interruption.abort(new Interruption('WORKER_STOPPED'));
    void keepLease(run, finished.signal).then((loss) => {
      if (loss) interruption.abort(loss);
    });
    const work = async () => {
      try {
        const failure = await runTask(run);
        isStoreInDoubt ||= failure?.code === 'STORAGE_ERROR';
        // After a failure the next poll is soon enough.
        if (!failure) sleeper.wake();
      } catch (err) {
        run.logger.error({ err }, "Cannot write the run's report. Its task is retried when the lease runs out");
        isStoreInDoubt = true;
      } finally {
        finished.abort();
        lane.runs.delete(interruption);
      }
    };
    lane.runs.set(interruption, work());
  }

  async function fillLanes(): Promise<void> {
    // Tasks taken while nothing can be stored would only use up their retries.
    if (isStoreInDoubt) await store?.check(stop);
    isStoreInDoubt = false;
    for (const lane of lanes) {
      const limit = settings.concurrency[lane.platform] - lane.runs.size;
      if (limit <= 0 || stop.aborted || (hasReachedServer && spool.isStuck())) continue;
      const { workerId: worker_id, leaseSeconds: lease_seconds } = settings;
      const request = { worker_id, limit, lease_seconds, serves, platforms: [lane.platform] };
      for (const task of await client.lease(request, { signal: leasing.signal })) start(lane, task);
      hasReachedServer = true;
    }
  }

  // Once the address has proved right, a stray answer is more likely a proxy's during a deployment.
  const isTurnedAway = (error: unknown) =>
    error instanceof CrawlbookError &&
    (hasReachedServer ? error.status === 401 || error.status === 403 : !error.isRetryable || error.status === 200);

  async function windDown(): Promise<void> {
    const runs = lanes.flatMap((lane) => [...lane.runs]);
    const interruptAll = () => runs.forEach(([run]) => run.abort(new Interruption('WORKER_STOPPED')));
    const deadline = setTimeout(interruptAll, settings.graceMs);
    await Promise.all(runs.map(([, finished]) => finished));
    clearTimeout(deadline);
  }

  stop.addEventListener('abort', () => {
    sleeper.wake();
    setTimeout(() => leasing.abort(), LAST_LEASE_MS).unref();
  });
  try {
    for (let failures = 0; !stop.aborted;) {
      try {
        await fillLanes();
        failures = 0;
        await sleeper.sleep(settings.pollMs);
      } catch (error) {
        if (isTurnedAway(error)) throw error;
        if (!stop.aborted) logger.warn({ reason: messageOf(error) }, 'Cannot take tasks yet');
        await pause(backoffMs(settings.retryMs, ++failures, error), stop);
      }
    }
  } finally {
    await windDown();
  }
}

const cancellation = z.object({ outcome: z.literal('cancelled') });

const RENEWALS_PER_LEASE = 4;
// Renewals are also how the dashboard knows that a busy worker is alive.
const LONGEST_INTERVAL_MS = 60 * SECOND;

/**
 * Renews until `until` aborts or the server says that the lease is lost. While the server is away the run goes on,
 * because a late report still counts.
 */
async function keepLease(
  { client, task, settings, logger }: RunContext,
  until: AbortSignal,
): Promise<Interruption | null> {
  const intervalMs = Math.min((settings.leaseSeconds * SECOND) / RENEWALS_PER_LEASE, LONGEST_INTERVAL_MS);
  for (;;) {
    await pause(intervalMs, until);
    try {
      await client.renew(task.run_id, { signal: until });
    } catch (error) {
      if (until.aborted) return null;
      if (error instanceof CrawlbookError && ['LEASE_LOST', 'RUN_NOT_FOUND'].includes(error.code)) {
        return new Interruption(cancellation.safeParse(error.details).success ? 'RUN_CANCELLED' : 'LEASE_EXPIRED');
      }
      logger.warn({ reason: messageOf(error) }, 'Cannot renew the lease yet');
    }
  }
}
