import { closeSync, mkdirSync, openSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { AppError } from '../core/errors.ts';

const MB = 1024 ** 2;
/** Room to finish what was accepted, and to start again. */
export const FREE_BYTES_FLOOR = 256 * MB;

/** The file system under the embedded stores. */
export interface Disk {
  freeBytes(): Promise<number>;
  /** Rejects while less than the floor is free. */
  requireRoom(): Promise<void>;
}

export function diskOf(folder: string): Disk {
  async function freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(folder);
    return bavail * bsize;
  }
  return {
    freeBytes,
    async requireRoom() {
      const free = await freeBytes();
      if (free >= FREE_BYTES_FLOOR) return;
      const sizes = `${Math.floor(free / MB)} MB free and needs ${FREE_BYTES_FLOOR / MB} MB`;
      throw new AppError('unavailable', 'DISK_FULL', `The server's disk has ${sizes}. Try again once it has room.`);
    },
  };
}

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
