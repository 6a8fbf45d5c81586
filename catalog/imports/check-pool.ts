import { AsyncResource } from 'node:async_hooks';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import { AppError } from '../../core/errors.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { CheckedFile, ExistingLoader, FileCheck } from './check-file.ts';
import type { ThreadAnswer, ThreadJob, ThreadQuestion } from './check-thread.ts';
import type { Grid } from './grid.ts';
import type { ListFile } from './read-grid.ts';

const MAX_THREADS = 2;
const MAX_WAITING = 16;
const MAX_HEAP_MB = 1024;
const MAX_SECONDS = 120;
// A thread's heap is slow to shrink, so only one that read a small file is used again.
const REUSE_BELOW_BYTES = 256 * 1024;

const idle: Worker[] = [];
const queue = new PQueue({ concurrency: MAX_THREADS });

function startThread(): Worker {
  const options = { resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: 96 } };
  if (!import.meta.url.endsWith('.ts')) return new Worker(new URL('check-thread.js', import.meta.url), options);
  // Run from source, a thread does not inherit its parent's TypeScript loader.
  // The loader's CommonJS build cannot register itself, so its ES module build is used.
  const loaderPath = createRequire(import.meta.url)
    .resolve('tsx/esm/api')
    .replace(/cjs$/, 'mjs');
  const loader = JSON.stringify(pathToFileURL(loaderPath).href);
  const entry = JSON.stringify(new URL('check-thread.ts', import.meta.url).href);
  return new Worker(`import(${loader}).then((tsx) => tsx.register()).then(() => import(${entry}));`, {
    ...options,
    eval: true,
    execArgv: [],
  });
}

export const checkInThread = (check: FileCheck, loadExisting: ExistingLoader): Promise<CheckedFile> =>
  runInThread(check, loadExisting);

export const readGridInThread = (file: ListFile, gridOf: SourceType): Promise<Grid> => runInThread({ ...file, gridOf });

/** Reads a file off the server's thread, within limits on memory, time and the number of files at once. */
async function runInThread<Result>(job: ThreadJob, loadExisting?: ExistingLoader): Promise<Result> {
  if (queue.size >= MAX_WAITING) {
    const message = `${MAX_THREADS} files are being checked and ${MAX_WAITING} are waiting. Try again shortly.`;
    throw new AppError('rate_limited', 'TOO_MANY_IMPORTS', message);
  }
  // Bound, because the queue would run it as part of whichever request came before.
  const answer = await queue.add(AsyncResource.bind(() => askThread<Result>(job, loadExisting)));
  if ('result' in answer) return answer.result;
  const { kind, code, message, details } = answer.refusal;
  throw new AppError(kind, code, message, details);
}

async function askThread<Result>(job: ThreadJob, loadExisting?: ExistingLoader): Promise<ThreadAnswer<Result>> {
  const thread = idle.pop() ?? startThread();
  const signal = AbortSignal.timeout(MAX_SECONDS * 1000);
  let isReusable = false;
  let bytesRead = job.bytes.length;
  try {
    async function send(message: unknown): Promise<ThreadAnswer<Result>> {
      thread.postMessage(message);
      const [reply] = (await once(thread, 'message', { signal })) as [ThreadAnswer<Result> | ThreadQuestion];
      if (!('lists' in reply)) return reply;
      const pages = (await loadExisting?.(reply.lists)) ?? [];
      for (const page of pages.flat()) bytesRead += page.length;
      return send(pages);
    }
    const answer = await send(job);
    isReusable = bytesRead < REUSE_BELOW_BYTES && ('result' in answer || answer.refusal.kind !== 'too_large');
    return answer;
  } catch (error) {
    const isOutOfMemory = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
    if (!isOutOfMemory && !signal.aborted) throw error;
    const need = isOutOfMemory ? `${MAX_HEAP_MB} MB of memory` : `${MAX_SECONDS} seconds`;
    const message = `Reading this file takes over ${need}. Split it, or remove the sheets and columns it does not need.`;
    throw new AppError('too_large', 'FILE_TOO_COMPLEX', message);
  } finally {
    thread.unref();
    if (isReusable) idle.push(thread);
    else void thread.terminate();
  }
}
