import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, stat, writeFile } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { describeShapeFault, parseReport } from '../../../core/report/parse-report.ts';
import { plural } from '../../../core/plural.ts';
import { connect, type Remote, type RemoteFlags } from '../remote.ts';
import { attempt, StartupError } from '../../../infra/process/startup-error.ts';
import { describePreview, describeStoredBatch } from './describe.ts';
import { partsOf, readRecords, type FileRecord } from '../../../ingest/backfills/files/read-records.ts';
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
