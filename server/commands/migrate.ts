import { createHash } from 'node:crypto';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import {
  MAX_LEGACY_BYTES,
  type LegacyFile,
  type LegacySource,
  type MigrationResult,
  type MigrationStatus,
} from '../../core/contracts/legacy.ts';
import { describeShapeFault, parseReport } from '../../core/report/parse-report.ts';
import { plural } from '../../core/text.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { readRecords } from '../../ingest/backfills/read-records.ts';
import { connect, type RemoteFlags } from './remote.ts';
import { sendBackfill } from './send-backfill.ts';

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
  if (!lists.directions)
    throw new StartupError(`${folder} has no directions.csv. See docs/data-engineers/legacy-import.md.`);
  return lists;
}

const MOST_FAULTS_SHOWN = 100;

// Old systems often number their rows.
const legacyId = z.union([z.string().trim(), z.int().transform(String)]);
const claimSchema = z.looseObject({ direction_id: legacyId.nullish(), source_type: z.string(), source_id: legacyId });

type Claim = Pick<z.infer<typeof claimSchema>, 'direction_id' | 'source_type'>;
const keyOf = ({ direction_id, source_type }: Claim, id: string): string =>
  JSON.stringify([direction_id, source_type, id]);

function readClaim(bytes: Uint8Array): z.infer<typeof claimSchema> | undefined {
  try {
    return claimSchema.safeParse(JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))).data;
  } catch {
    // parseReport names the fault.
    return undefined;
  }
}

/** The file's reports, under the package and source that their legacy ids became. The rest keep what they claim. */
async function* placeHistory(path: string, sources: LegacySource[]) {
  const byLegacyId = new Map(sources.map((source) => [keyOf(source, source.legacy_id), source]));
  for await (const record of readRecords(path)) {
    const claim = readClaim(record.bytes);
    const source = claim && byLegacyId.get(keyOf(claim, claim.source_id));
    const report = source ? { ...claim, package_id: source.package_id, source_id: source.source_id } : claim;
    yield { ...record, bytes: report ? Buffer.from(JSON.stringify(report)) : record.bytes, isPlaced: Boolean(source) };
  }
}

/** Throws unless every record of every file is a run report. */
async function checkHistory(paths: string[]): Promise<void> {
  const faults: string[] = [];
  for (const path of paths) {
    for await (const { place, bytes } of placeHistory(path, [])) {
      const { fault } = parseReport(bytes);
      if (fault) faults.push(`${basename(path)} ${place}, ${describeShapeFault(fault)}`);
      if (faults.length >= MOST_FAULTS_SHOWN) break;
    }
  }
  if (faults.length > 0) throw new StartupError(['Nothing was migrated.', ...faults].join('\n'));
}

/** The hash is of what would be sent, so a file is sent again exactly when more of it can be placed. */
async function surveyHistory(path: string, sources: LegacySource[]) {
  const hash = createHash('sha256');
  const counts = { placed: 0, unplaced: 0 };
  for await (const { number, bytes, isPlaced } of placeHistory(path, sources)) {
    hash.update(`${number} `).update(bytes);
    counts[isPlaced ? 'placed' : 'unplaced']++;
  }
  return { ...counts, sha256: hash.digest('hex') };
}

export const showStatus = async (flags: RemoteFlags): Promise<void> =>
  printStatus(await connect(flags).json('GET', '/migration'));

export const switchRequirement = async (flags: RemoteFlags, package_required: boolean): Promise<void> =>
  printStatus(await connect(flags).json('PATCH', '/migration', { package_required }));

function printStatus(status: MigrationStatus): void {
  // Rounded down, so that 100% means that nothing is left.
  const percent = Math.floor(status.completion_rate * 10_000) / 100;
  console.log(
    `Completion: ${percent}% (${status.placed_report_count} placed, ${status.unassigned_report_count} unassigned, ` +
      `${status.dismissed_report_count} dismissed).`,
  );
  if (status.unread_report_count > 0) console.log(`Still in the log: ${plural(status.unread_report_count, 'report')}.`);
  console.log(`Migrated: ${plural(status.direction_count, 'direction')}, ${plural(status.source_count, 'source')}.`);
  console.log(
    `New reports without a package are ${status.package_required ? 'refused' : 'kept in the unassigned queue'}.`,
  );
}
