// The entry of the threads that check-pool.ts starts.
import { parentPort } from 'node:worker_threads';
import { AppError } from '../../core/errors.ts';
import { checkFile, type CheckedFile, type FileCheck } from './check-file.ts';

export type ThreadAnswer =
  { checked: CheckedFile } | { refusal: Pick<AppError, 'kind' | 'code' | 'message' | 'details'> };

async function answer(check: FileCheck): Promise<ThreadAnswer> {
  try {
    return { checked: await checkFile(check) };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { refusal: { kind: error.kind, code: error.code, message: error.message, details: error.details } };
  }
}

// Any other failure ends the thread, and reaches the pool as its error.
parentPort?.on('message', (check: FileCheck) => void answer(check).then((result) => parentPort?.postMessage(result)));
