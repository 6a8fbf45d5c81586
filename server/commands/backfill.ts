import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, stat, writeFile } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Backfill, BackfillDetail, BackfillPreview } from '../../core/contracts/backfills.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { describeShapeFault, parseReport } from '../../core/report/parse-report.ts';
import { plural } from '../../core/text.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { partsOf, readRecords, type FileRecord } from '../../ingest/backfills/read-records.ts';
import { connect, type Remote, type RemoteFlags } from './remote.ts';
import { previewBackfill, sendBackfill, type BackfillOptions, type SentBackfill } from './send-backfill.ts';

export interface LoadFlags extends RemoteFlags {
  reason?: string;
  dryRun?: boolean;
  skipInvalid?: string;
}

export async function loadFile(path: string, flags: LoadFlags): Promise<void> {
  const { reason, dryRun, skipInvalid } = flags;
  if (!dryRun && !reason?.trim()) throw new StartupError('Say why with --reason, or look first with --dry-run.');
  const remote = connect(flags);
  const sha256 = await attempt(`read ${path}`, () => hashOf(path));
  if (skipInvalid && (await isAmongInput(path, skipInvalid))) {
    throw new StartupError('--skip-invalid names the file being loaded, or one in its folder. Give it another.');
  }

  const reading = { progress: 0, skipped: 0 };
  const reports = validRecords(path, skipInvalid, reading);
  let hasSent = false;
  const options: BackfillOptions = {
    reason,
    file: { name: basename(path), sha256 },
    onWait: (why) => console.error(`Waiting for the server: ${why}`),
    onProgress(sent) {
      hasSent = true;
      console.error(`${String(Math.floor(reading.progress * 100)).padStart(3)}%  ${plural(sent, 'report')}`);
    },
  };
  try {
    if (dryRun) console.log(describePreview((await previewBackfill(remote, reports, options)) ?? noReports(path)));
    else await announce(remote, path, await sendBackfill(remote, reports, options));
  } catch (error) {
    if (hasSent && !dryRun) console.error('What was sent so far counts. Run this again to go on, or undo the batch.');
    throw error;
  }
  if (reading.skipped > 0) console.log(`Kept ${plural(reading.skipped, 'invalid record')} aside in ${skipInvalid}.`);
}

async function announce(remote: Remote, path: string, { batch_id, accepted, earlier }: SentBackfill): Promise<void> {
  if (batch_id === null) return noReports(path);
  if (earlier?.status === 'loaded') console.log(`This file is already loaded, as batch ${batch_id}.`);
  else if (earlier) console.log(`Resumed batch ${batch_id}, and sent the other ${plural(accepted, 'report')}.`);
  else console.log(`Sent ${plural(accepted, 'report')} as batch ${batch_id}.`);
  console.log(await describeStoredBatch(remote, batch_id));
}

function noReports(path: string): never {
  throw new StartupError(`${path} holds no valid report.`);
}

async function* validRecords(
  path: string,
  asidePath: string | undefined,
  reading: { progress: number; skipped: number },
): AsyncGenerator<FileRecord> {
  for await (const record of readRecords(path)) {
    reading.progress = record.progress;
    const { fault } = parseReport(record.bytes);
    if (!fault) {
      yield record;
      continue;
    }
    const problem = `${path}, ${record.place}: ${describeShapeFault(fault)}`;
    if (!asidePath) {
      throw new StartupError(
        `${problem}\nEach record must be one run report. Correct it, or keep it aside with --skip-invalid FILE.`,
      );
    }
    console.error(`Skipped ${problem}`);
    const write = reading.skipped++ === 0 ? writeFile : appendFile;
    await attempt(`write ${asidePath}`, () => write(asidePath, Buffer.concat([record.bytes, Buffer.from('\n')])));
  }
  reading.progress = 1;
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for (const part of await partsOf(path))
    await pipeline(createReadStream(part.path), hash.update(part.name), { end: false });
  return hash.digest('hex');
}

async function isAmongInput(path: string, otherPath: string): Promise<boolean> {
  if (resolve(otherPath).startsWith(resolve(path) + sep)) return true;
  const [one, other] = await Promise.all([stat(path), stat(otherPath).catch(() => null)]);
  return one.dev === other?.dev && one.ino === other.ino;
}

export async function listBatches(flags: RemoteFlags): Promise<void> {
  const remote = connect(flags);
  const batches: Backfill[] = [];
  for (let token: string | null = ''; token !== null;) {
    const page: Page<Backfill> = await remote.json('GET', `/backfills?page_size=1000&page_token=${token}`);
    batches.push(...page.items);
    token = page.next_page_token;
  }
  console.log(batches.length > 0 ? describeBatches(batches) : 'There are no backfills.');
}

export async function undoBatch(batchId: string, flags: RemoteFlags & { reason?: string; yes?: boolean }) {
  const remote = connect(flags);
  const { accepted_count, days } = await fetchBatch(remote, batchId);
  const extent = `${plural(accepted_count, 'report')} on ${plural(days.length, 'day')}`;
  if (!flags.yes) throw new StartupError(`This would take back ${extent}. Add --yes to go ahead.`);
  await remote.request('POST', `/backfills/${encodeURIComponent(batchId)}/undo`, {
    confirm: true,
    reason: flags.reason,
  });
  await remote.request('POST', '/system/sync');
  console.log(`Undid batch ${batchId}: ${extent}.`);
}

const CHANGE_COLUMNS = ['run_count', 'candidate_count', 'asset_write_count', 'ingested_count'] as const;

// Names and reasons are users' text, and a terminal would obey their control characters.
const printable = (text: string) => text.replace(/\p{Cc}/gu, ' ');

/** Free text goes in the last column, where its width cannot shift another. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, at) =>
    rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), title.length),
  );
  const line = (row: string[]) => row.map((cell, at) => printable(cell).padEnd(widths[at] ?? 0)).join('  ');
  return [header, ...rows].map((row) => line(row).trimEnd()).join('\n');
}

const change = (before: number, after: number) =>
  before === after ? String(after) : `${before} -> ${after} (${after > before ? '+' : ''}${after - before})`;

function describePreview({ reports, held, days }: BackfillPreview): string {
  const rows = days.map(({ business_day, is_sealed, before, after, package_name, package_id }) => [
    business_day,
    is_sealed ? 'yes' : 'no',
    ...CHANGE_COLUMNS.map((name) => change(before[name], after[name])),
    package_name ?? package_id,
  ]);
  return [
    `Reports: ${reports.new} new, ${reports.repeated} repeated, ${reports.superseded} superseded, ${reports.held} held.`,
    ...held.map(({ count, queue, reason_code, first_run_id, first_detail }) =>
      printable(`  ${count} for the ${queue} queue, ${reason_code}, such as run ${first_run_id}: ${first_detail}`),
    ),
    ...(rows.length > 0 ? [table(['day', 'sealed', 'runs', 'candidates', 'writes', 'ingested', 'package'], rows)] : []),
    `${plural(rows.length, 'day')} would change. Nothing was loaded.`,
  ].join('\n');
}

const describeBatches = (batches: Backfill[]): string =>
  table(
    ['batch', 'status', 'created', 'reports', 'held', 'sealed days', 'actor', 'reason'],
    batches.map((batch) => [
      batch.batch_id,
      batch.status,
      batch.created_at.slice(0, 16).replace('T', ' '),
      ...[batch.accepted_count, batch.held_count, batch.revised_day_count].map(String),
      batch.actor,
      batch.reason ?? '',
    ]),
  );

const fetchBatch = (remote: Remote, batchId: string): Promise<BackfillDetail> =>
  remote.json('GET', `/backfills/${encodeURIComponent(batchId)}`);

/** Waits until the batch shows in the figures. */
async function describeStoredBatch(remote: Remote, batchId: string): Promise<string> {
  await remote.request('POST', '/system/sync');
  const { days, revised_day_count, held_count } = await fetchBatch(remote, batchId);
  return (
    `It touches ${plural(days.length, 'day')} and revised ${plural(revised_day_count, 'sealed day')}. ` +
    `Held in the quality and unassigned queues: ${plural(held_count, 'report')}.`
  );
}
