import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Block, WriteBlock } from '../../backup/format.ts';
import type { Database } from '../../../infra/postgres/database.ts';
import { lockFolder } from '../../../infra/files/folder-lock.ts';
import { openPGlite } from '../../../infra/postgres/embedded.ts';
import type { Config } from '../../wiring/config.ts';
import { samplerFolderOf } from '../../../sampler/commands/config.ts';
import { attempt } from '../../../infra/process/startup-error.ts';
import type { Teardown } from '../../../infra/process/teardown.ts';
import { writeWholeFile } from './write-whole-file.ts';

/** `instance-id` is not among them: it names one running sampler, and the original may go on running. */
const FILES = ['admin-token', 'calibration.json'];

export const hasEmbeddedSampler = (config: Config): boolean =>
  !config.databaseUrl && existsSync(join(samplerFolderOf(config), 'postgres'));

export function openEmbeddedSampler(config: Config, teardown: Teardown): Promise<Database> {
  const folder = samplerFolderOf(config);
  return attempt(`use the sampler's folder ${folder} (stop the sampler, or give --without-sampler)`, async () => {
    const lock = lockFolder(folder);
    teardown.add(() => lock.release());
    const db = await openPGlite(join(folder, 'postgres'));
    teardown.add(() => db.close());
    return db;
  });
}

export async function backUpSamplerFiles(config: Config, write: WriteBlock): Promise<void> {
  const folder = samplerFolderOf(config);
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    if (FILES.includes(name)) await write({ kind: 'sampler_file', name, body: await readFile(join(folder, name)) });
  }
}

/** A file that is there already is kept. */
export async function restoreSamplerFile(config: Config, { name, body }: Block<'sampler_file'>): Promise<void> {
  const folder = samplerFolderOf(config);
  const path = join(folder, name);
  if (!body || !FILES.includes(name) || existsSync(path)) return;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeWholeFile(path, (send) => send(body));
}
