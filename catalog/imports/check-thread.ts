// The entry of the threads that check-pool.ts starts.
import { once } from 'node:events';
import { parentPort, type MessagePort } from 'node:worker_threads';
import { AppError } from '../../core/errors.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { SourceList } from '../sources/read-sources.ts';
import { checkFile, type CheckedFile, type FileCheck } from './check-file.ts';
import type { Grid } from './grid.ts';
import { readGrid, type ListFile } from './read-grid.ts';

export type ThreadJob = FileCheck | (ListFile & { gridOf: SourceType });
export type ThreadAnswer<Result> =
  { result: Result } | { refusal: Pick<AppError, 'kind' | 'code' | 'message' | 'details'> };

/** Asked before the answer. The pool replies with the pages of each list. */
export interface ThreadQuestion {
  lists: SourceList[];
}

const port = parentPort as MessagePort;

async function loadExisting(lists: SourceList[]): Promise<string[][]> {
  port.postMessage({ lists } satisfies ThreadQuestion);
  return ((await once(port, 'message')) as [string[][]])[0];
}

async function answer(job: ThreadJob): Promise<ThreadAnswer<CheckedFile | Grid>> {
  try {
    return { result: 'gridOf' in job ? (await readGrid(job, job.gridOf)).grid : await checkFile(job, loadExisting) };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { refusal: { kind: error.kind, code: error.code, message: error.message, details: error.details } };
  }
}

// Any other failure ends the thread, and reaches the pool as its error.
parentPort?.on('message', (job: ThreadJob | string[][]) => {
  if (!Array.isArray(job)) void answer(job).then((result) => port.postMessage(result));
});
