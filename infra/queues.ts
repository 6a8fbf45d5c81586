import { AsyncResource } from 'node:async_hooks';
import PQueue from 'p-queue';

/** `giveUp` ends the wait for a turn, with its reason. It does not stop work that has begun, or that need not wait. */
export async function enqueue<Result>(
  queue: PQueue,
  work: () => Promise<Result>,
  giveUp?: AbortSignal,
  priority = 0,
): Promise<Result> {
  if (queue.pending < queue.concurrency) return queue.add(() => work());
  giveUp?.throwIfAborted();
  // Given `giveUp` itself, p-queue would free the slot of running work as soon as that aborts.
  const waiting = new AbortController();
  const leave = () => waiting.abort(giveUp?.reason);
  giveUp?.addEventListener('abort', leave, { once: true });
  // Unbound, the work would run in the async context of the request that went before it.
  const begin = AsyncResource.bind(() => {
    giveUp?.removeEventListener('abort', leave);
    return work();
  });
  return queue.add(begin, { signal: waiting.signal, priority });
}

/** Fails with `tooLate` if the work has not begun after `waitMs`. `giveUp` ends the wait sooner. */
export function enqueueWithin<Result>(
  queue: PQueue,
  work: () => Promise<Result>,
  {
    waitMs,
    tooLate,
    giveUp,
    priority,
  }: { waitMs: number; tooLate: () => Error; giveUp?: AbortSignal; priority?: number },
): Promise<Result> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(tooLate()), waitMs);
  const signal = giveUp ? AbortSignal.any([patience.signal, giveUp]) : patience.signal;
  return enqueue(queue, work, signal, priority).finally(() => clearTimeout(timer));
}

export type NamedMutex = <Result>(name: string, work: () => Promise<Result>, giveUp?: AbortSignal) => Promise<Result>;

/** Runs work that shares a name one at a time, or `concurrency` at a time, in the order it came, within this process. */
export function createNamedMutex(concurrency = 1): NamedMutex {
  const queues = new Map<string, PQueue>();
  return (name, work, giveUp) => {
    const queue = queues.get(name) ?? new PQueue({ concurrency }).once('idle', () => queues.delete(name));
    queues.set(name, queue);
    return enqueue(queue, work, giveUp);
  };
}
