import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { digestReport, parseReport, type ReportDigest, type ShapeFault } from '../../core/report/parse-report.ts';

type ReadReport = { report: ReportDigest; fault?: never } | { report?: never; fault: ShapeFault };

const MOST_REMEMBERED_BYTES = 48 * 1024 * 1024;
const BYTES_OF_A_DIGEST = 500;

// The API and both readers of the log meet each message within moments. In one process, only the first parses it.
// The table log hands its readers the very bytes that were appended. A copy is known by its hash.
const byIdentity = new WeakMap<Uint8Array, ReportDigest>();
const byHash = new LRUCache<string, ReportDigest>({ maxSize: MOST_REMEMBERED_BYTES, sizeCalculation: sizeOf });

const hashOf = (message: Uint8Array) => hash('sha256', message, 'base64');

/** What a message says that has just arrived. The result is shared, so it must not be changed. */
export function readNewReport(message: Uint8Array): ReadReport {
  const { report, fault } = parseReport(message);
  if (fault) return { fault };
  const digest = digestReport(report);
  byIdentity.set(message, digest);
  return { report: digest };
}

/** For a log that will hand its readers a copy of this message. */
export function expectCopyOf(message: Uint8Array): void {
  const digest = byIdentity.get(message);
  if (digest) byHash.set(hashOf(message), digest);
}

/** What a message of the log says, shared likewise. */
export function readReport(message: Uint8Array): ReadReport {
  const same = byIdentity.get(message);
  if (same) return { report: same };
  const key = hashOf(message);
  const known = byHash.get(key);
  if (known) return { report: known };
  const read = readNewReport(message);
  if (read.report) byHash.set(key, read.report);
  return read;
}

function sizeOf({
  packed,
  package_id,
  account_name,
  error_code,
  error_message,
  log_url,
  contentFault,
}: ReportDigest): number {
  const texts = [
    ...Object.values(packed),
    package_id,
    account_name,
    error_code,
    error_message,
    log_url,
    contentFault?.detail,
  ];
  return texts.reduce((size, text) => size + (text?.length ?? 0), BYTES_OF_A_DIGEST);
}
