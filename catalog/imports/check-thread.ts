// The entry of the threads that check-pool.ts starts.
import { parentPort } from 'node:worker_threads';
import { AppError } from '../../core/errors.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { checkFile, type CheckedFile, type FileCheck } from './check-file.ts';
import type { Grid } from './grid.ts';
import { readGrid, type ListFile } from './read-grid.ts';

export type ThreadJob = FileCheck | (ListFile & { gridOf: SourceType });
export type ThreadAnswer<Result> =
  { result: Result } | { refusal: Pick<AppError, 'kind' | 'code' | 'message' | 'details'> };

async function answer(job: ThreadJob): Promise<ThreadAnswer<CheckedFile | Grid>> {
  try {
    return { result: 'gridOf' in job ? (await readGrid(job, job.gridOf)).grid : await checkFile(job) };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { refusal: { kind: error.kind, code: error.code, message: error.message, details: error.details } };
  }
}

// Any other failure ends the thread, and reaches the pool as its error.
parentPort?.on('message', (job: ThreadJob) => void answer(job).then((result) => parentPort?.postMessage(result)));
