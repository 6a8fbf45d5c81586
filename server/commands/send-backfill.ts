import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../core/clock.ts';
import type { Backfill, BackfillPreview, BackfillReceipt, PreviewReceipt } from '../../core/contracts/backfills.ts';
import type { Page } from '../../core/contracts/page-token.ts';
import { doublingPause } from '../../core/retry.ts';
import type { FileRecord } from '../../ingest/backfills/read-records.ts';
import { RemoteError, type Remote } from './remote.ts';

const REQUEST_BYTES = 8 * 1024 * 1024;
const REQUEST_REPORTS = 5000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
const PATIENCE_MS = 15 * MINUTE;
const NEWLINE = Buffer.from('\n');

/** `number` must rise from one to the next, and be the same each time that the same input is read. */
type Report = Omit<FileRecord, 'progress'>;

export interface BackfillOptions {
  reason?: string | undefined;
  /** With it, an interrupted load goes on where it stopped, and a finished one is not sent again. */
  file?: { name: string; sha256: string };
  onProgress?: (reportsSent: number) => void;
  onWait?: (why: string) => void;
}

export interface SentBackfill {
  /** Null when there was no report to send. */
  batch_id: string | null;
  /** By this call. */
  accepted: number;
  /** What the batch already had. */
  earlier: Backfill | null;
}

/** Sends a stream of reports as one batch, holding one request's worth of them at a time. */
export async function sendBackfill(
  remote: Remote,
  reports: AsyncIterable<Report>,
  options: BackfillOptions,
): Promise<SentBackfill> {
  const earlier = await findEarlierLoad(remote, options);
  const sent = { batch_id: earlier?.batch_id ?? null, accepted: 0, earlier };
  if (earlier?.status === 'loaded') return sent;
  for await (const { lines, partial } of inRequests(reports, earlier?.position ?? 0)) {
    const query = { batch_id: sent.batch_id, partial, position: lines.at(-1)?.number };
    const receipt = await post<BackfillReceipt>(remote, options, query, lines);
    sent.batch_id = receipt.batch_id;
    sent.accepted += receipt.accepted;
    options.onProgress?.(sent.accepted + (earlier?.accepted_count ?? 0));
  }
  return sent;
}

/** What sending these reports would change; null when there are none. */
export async function previewBackfill(
  remote: Remote,
  reports: AsyncIterable<Report>,
  options: BackfillOptions,
): Promise<BackfillPreview | null> {
  let answer: PreviewReceipt | BackfillPreview | undefined;
  let staged = 0;
  for await (const { lines, partial } of inRequests(reports, 0)) {
    const query: Query = { dry_run: true, partial, preview_id: answer?.preview_id };
    answer = await post<PreviewReceipt | BackfillPreview>(remote, options, query, lines);
    staged += answer.accepted;
    options.onProgress?.(staged);
  }
  return answer && 'days' in answer ? answer : null;
}

async function findEarlierLoad(remote: Remote, options: BackfillOptions): Promise<Backfill | null> {
  if (!options.file) return null;
  const path = `/backfills?file_sha256=${options.file.sha256}`;
  const { items } = await withRetries(options, () => remote.json<Page<Backfill>>('GET', path));
  return items.find(({ status }) => status === 'loading' || status === 'loaded') ?? null;
}

/** Holds each request back until the next report arrives, so that only the last has `partial: false`. */
async function* inRequests(reports: AsyncIterable<Report>, after: number) {
  let lines: Report[] = [];
  let size = 0;
  for await (const report of reports) {
    if (report.number <= after) continue;
    if (size >= REQUEST_BYTES || lines.length >= REQUEST_REPORTS) {
      yield { lines, partial: true };
      [lines, size] = [[], 0];
    }
    lines.push(report);
    size += report.bytes.length;
  }
  if (lines.length > 0) yield { lines, partial: false };
}

type Query = Record<string, string | number | boolean | null | undefined>;

async function post<Answer>(remote: Remote, options: BackfillOptions, query: Query, lines: Report[]): Promise<Answer> {
  const { reason, file } = options;
  const given = Object.entries({ ...query, reason, file_name: file?.name, file_sha256: file?.sha256 });
  const search = new URLSearchParams();
  for (const [name, value] of given) if (value !== null && value !== undefined) search.set(name, String(value));
  const body = Buffer.concat(lines.flatMap(({ bytes }) => [bytes, NEWLINE]));
  try {
    return await withRetries(options, () => remote.json<Answer>('POST', `/backfills?${search}`, body));
  } catch (error) {
    // The server counts lines within the request.
    if (error instanceof RemoteError) {
      error.message = error.message.replace(/^Line (\d+)/, (_, line: string) => `At ${lines[Number(line) - 1]?.place}`);
    }
    throw error;
  }
}

async function withRetries<Answer>({ onWait }: BackfillOptions, call: () => Promise<Answer>): Promise<Answer> {
  for (let tries = 1, waited = 0; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof RemoteError) || ![429, 503].includes(error.status) || waited > PATIENCE_MS) throw error;
      if (waited === 0) onWait?.(error.message);
      const pause = doublingPause(tries, FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
      await sleep(pause);
      waited += pause;
    }
  }
}
