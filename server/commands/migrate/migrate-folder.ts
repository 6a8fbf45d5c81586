import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { MAX_LEGACY_BYTES, type LegacyFile, type MigrationResult } from '../../../core/contracts/legacy.ts';
import { plural } from '../../../core/plural.ts';
import { sendBackfill } from '../backfill/send-backfill.ts';
import { connect, type RemoteFlags } from '../remote.ts';
import { attempt, StartupError } from '../../../infra/process/startup-error.ts';
import { checkHistory, placeHistory, surveyHistory } from './history.ts';
import { showStatus } from './status.ts';

const LIST_NAME = /^(directions|queries|accounts)\.(csv|tsv|txt|xlsx|xls)$/i;
const HISTORY_NAME = /^history([^.]*|.*\.(ndjson|jsonl|gz|zst|arrow|arrows|feather|parquet))$/i;

export async function migrateFolder(
  folder: string,
  flags: RemoteFlags & { dryRun?: boolean; encoding?: string },
): Promise<void> {
  const remote = connect(flags);
  const names = (await attempt(`read ${folder}`, () => readdir(folder))).sort();
  for (const name of names) {
    if (![LIST_NAME, HISTORY_NAME, /^\./].some((pattern) => pattern.test(name))) console.error(`Not read: ${name}`);
  }
  const lists = await readLists(folder, names, flags.encoding);
  const history = names.filter((name) => HISTORY_NAME.test(name)).map((name) => join(folder, name));
  await checkHistory(history);

  const result = await remote.json<MigrationResult>('POST', '/migration/directions', {
    ...lists,
    dry_run: flags.dryRun,
  });
  console.log(`Directions: ${result.directions.created} new, ${result.directions.existing} already migrated.`);
  for (const [title, { created, merged, existing }] of Object.entries({
    Queries: result.queries,
    Accounts: result.accounts,
  })) {
    console.log(`${title}: ${created} new, ${merged} merged with an equal one, ${existing} already migrated.`);
  }

  for (const path of history) {
    const name = basename(path);
    const { placed, unplaced, sha256 } = await surveyHistory(path, result.sources);
    console.log(`${name}: ${plural(placed, 'report')} placed, ${unplaced} not placed.`);
    if (flags.dryRun) continue;
    const { batch_id, earlier } = await sendBackfill(remote, placeHistory(path, result.sources), {
      reason: 'Migration of legacy history',
      file: { name, sha256 },
      onWait: (why) => console.error(`Waiting for the server: ${why}`),
      onProgress: (sent) => console.error(`${name}: sent ${sent} of ${placed + unplaced}`),
    });
    if (batch_id) console.log(`  ${earlier?.status === 'loaded' ? 'Already loaded' : 'Loaded'} as batch ${batch_id}.`);
  }
  if (flags.dryRun) return console.log('This was a dry run. Nothing was migrated.');
  await remote.request('POST', '/system/sync');
  await showStatus(flags);
  if (result.directions.created > 0)
    console.log('New packages are drafts: nothing is crawled until they are published.');
}

async function readLists(folder: string, names: string[], encoding?: string): Promise<Record<string, LegacyFile>> {
  const lists: Record<string, LegacyFile> = {};
  let bytes = 0;
  for (const name of names) {
    const kind = LIST_NAME.exec(name)?.[1]?.toLowerCase();
    if (!kind) continue;
    if (lists[kind]) throw new StartupError(`${folder} holds both ${lists[kind].name} and ${name}. Keep one.`);
    const path = join(folder, name);
    bytes += (await attempt(`read ${path}`, () => stat(path))).size;
    if (bytes > MAX_LEGACY_BYTES)
      throw new StartupError('The lists hold over 45 MB together. Split them by direction.');
    lists[kind] = { name, encoding, content_base64: await attempt(`read ${path}`, () => readFile(path, 'base64')) };
  }
  if (!lists.directions) throw new StartupError(`${folder} has no directions.csv. See docs/migrating.md.`);
  return lists;
}
