import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { AppError } from '../../core/errors.ts';

interface FolderLock {
  release(): void;
}

/** Creates the folder and keeps other processes out. The system frees the lock however this process ends. */
export function lockFolder(folder: string): FolderLock {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The file is never removed: two processes could then each lock a file of this name.
  const descriptor = openSync(join(folder, 'crawlbook.lock'), 'a');
  try {
    if (!tryLock(descriptor)) throw new AppError('conflict', 'FOLDER_IN_USE', 'another crawlbook process is using it.');
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  return { release: () => closeSync(descriptor) };
}
