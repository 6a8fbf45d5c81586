import { CrawlbookError } from '../client/index.ts';
import { SECOND } from '../core/clock.ts';
import type { LeasedTask } from '../core/contracts/tasks.ts';
import { messageOf } from '../core/errors.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { RunContext, WorkerContext } from './context.ts';
import { Interruption } from './failures.ts';
import { keepLease } from './keep-lease.ts';
import { runTask } from './run-task.ts';
import { backoffMs, createBell, createExclusive, createPacer, pause, type Pacer } from './waiting.ts';

// A lease that is on its way when the worker stops gets this long to arrive, so that it can be handed back.
const LAST_LEASE_MS = 3 * SECOND;

interface Lane {
  platform: Platform;
  pace: Pacer;
  runs: Map<AbortController, Promise<void>>;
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
    pace: createPacer(settings.gapMs[platform]),
    runs: new Map(),
  }));
  const exclusive = createExclusive();
  const bell = createBell();
  const leasing = new AbortController();
  let isStoreInDoubt = false;
  let hasReachedServer = false;

  function start(lane: Lane, task: LeasedTask): void {
    const [interruption, finished] = [new AbortController(), new AbortController()];
    const { run_id, source_id, platform } = task;
    const run: RunContext = {
      ...context,
      ...{ task, exclusive, pace: lane.pace, signal: interruption.signal },
      logger: logger.child({ run_id, source_id, platform }),
    };
    if (stop.aborted) interruption.abort(new Interruption('WORKER_STOPPED'));
    void keepLease(run, finished.signal).then((lease) => {
      if (lease === 'lost') interruption.abort(new Interruption('LEASE_EXPIRED'));
    });
    const work = async () => {
      try {
        const failure = await runTask(run);
        isStoreInDoubt ||= failure?.code === 'STORAGE_ERROR';
        // After a failure the next poll is soon enough.
        if (!failure) bell.ring();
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
    bell.ring();
    setTimeout(() => leasing.abort(), LAST_LEASE_MS).unref();
  });
  try {
    for (let failures = 0; !stop.aborted;) {
      try {
        await fillLanes();
        failures = 0;
        await bell.wait(settings.pollMs);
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
