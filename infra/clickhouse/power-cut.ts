import { existsSync, renameSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { flush, flushTree } from '../files/flush.ts';

/** Names the boot of the machine whose memory may hold writes that the disk lacks. A killed process loses none. */
const UNFLUSHED = 'unflushed-in-boot';
/** Stays until the loss has been dealt with, however many starts that takes. */
const LOST = 'lost-writes';
const BOOT_ID = '/proc/sys/kernel/random/boot_id';

/** Call it before writing to the folder. Where boots have no id, as on macOS, any unclean stop counts as a power cut. */
export async function beginUnflushedWrites(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const marker = join(folder, UNFLUSHED);
  const boot = existsSync(BOOT_ID) ? await readFile(BOOT_ID, 'utf8') : null;
  if (existsSync(marker)) {
    if ((await readFile(marker, 'utf8')) === boot) return;
    await rename(marker, join(folder, LOST));
  }
  await writeFile(marker, boot ?? '');
  for (const path of [marker, folder, dirname(folder)]) await flush(path);
}

export async function endUnflushedWrites(folder: string): Promise<void> {
  await flushTree(folder);
  await rm(join(folder, UNFLUSHED), { force: true });
  await flush(folder);
}

/** For a process that is about to end. A new name takes no room on the disk. */
export const noteLostWrites = (folder: string): void => renameSync(join(folder, UNFLUSHED), join(folder, LOST));

export const hasLostWrites = (folder: string): boolean => existsSync(join(folder, LOST));

export const forgetLostWrites = (folder: string): Promise<void> => rm(join(folder, LOST));
