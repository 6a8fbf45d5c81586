import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { digestReport, parseReport, type ReportDigest, type ShapeFault } from '../../core/report/parse-report.ts';

type ReadReport = { report: ReportDigest; fault?: never } | { report?: never; fault: ShapeFault };

const MOST_REMEMBERED_BYTES = 48 * 1024 * 1024;
const BYTES_OF_A_DIGEST = 500;

// The API and both readers of the log meet each message within moments. In one process, only the first parses it.
const recent = new LRUCache<string, ReportDigest>({ maxSize: MOST_REMEMBERED_BYTES });
// The table log hands its readers the very bytes that were appended, which then need no hashing either.
const byIdentity = new WeakMap<Uint8Array, ReportDigest>();

/** What a message of the log says. The result is shared, so it must not be changed. */
export function readReport(message: Uint8Array): ReadReport {
  const same = byIdentity.get(message);
  if (same) return { report: same };
  const key = hash('sha256', message, 'base64');
  const known = recent.get(key);
  if (known) return { report: known };
  const { report, fault } = parseReport(message);
  if (fault) return { fault };
  const digest = digestReport(report);
  recent.set(key, digest, { size: sizeOf(digest) });
  byIdentity.set(message, digest);
  return { report: digest };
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
