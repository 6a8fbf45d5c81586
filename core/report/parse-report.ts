import { transcode } from 'node:buffer';
import { z } from 'zod';
import { messageOf } from '../errors.ts';
import { faultOf, type Fault } from '../faults.ts';
import { toStorableText } from '../text.ts';
import { canonicalCandidates } from './canonical-form.ts';
import { countPendingDownloads, countRun, type RunCounts } from './funnel.ts';
import { videoFieldArrays } from './optional-fields.ts';
import { findContentFault, type QualityCode, type ReportFault } from './report-checks.ts';
import { MAX_CANDIDATES, MAX_REPORT_BYTES, runReportSchema, type RunReport, type ReportHead } from './run-report.ts';

export interface ShapeFault {
  code: 'MALFORMED' | 'TOO_LARGE';
  /** Such as `candidates[3].steps[0].stage`; null when the fault is not in one field. */
  field: string | null;
  reason: string;
  /** The reason, for a page to word. */
  cause: Fault;
}

type ParsedReport = { report: RunReport; fault?: never } | { report?: never; fault: ShapeFault };

// On Node 20, TextDecoder takes as long as JSON.parse over text that is not all ASCII. This too refuses bad bytes.
const textOf = (utf8: Uint8Array) =>
  transcode(utf8, 'utf8', 'utf16le')
    .toString('utf16le')
    .replace(/^\uFEFF/, '');

const compiledSchema = z.compile(runReportSchema);
// Otherwise 8 MB of empty steps would make millions of issues.
const FIRST_FAULT_ONLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };
const withCandidates = z.object({ candidates: z.custom<unknown[]>(Array.isArray) });

export function parseReport(bytes: Uint8Array): ParsedReport {
  if (bytes.length > MAX_REPORT_BYTES) {
    const cause = { code: 'REPORT_TOO_LARGE', values: { megabytes: MAX_REPORT_BYTES / 2 ** 20 } };
    return { fault: { code: 'TOO_LARGE', field: null, reason: 'A report holds at most 8 MB', cause } };
  }
  let json: unknown;
  try {
    json = JSON.parse(textOf(bytes));
  } catch (error) {
    const reason = `Not UTF-8 JSON: ${toStorableText(messageOf(error))}`;
    return { fault: { code: 'MALFORMED', field: null, reason, cause: { code: 'NOT_JSON' } } };
  }
  // Checked first, so that an oversized list is refused without looking at its items.
  if ((withCandidates.safeParse(json).data?.candidates.length ?? 0) > MAX_CANDIDATES) {
    const reason = `A report holds at most ${MAX_CANDIDATES} candidates`;
    const cause = { code: 'TOO_MANY', values: { max: MAX_CANDIDATES } };
    return { fault: { code: 'TOO_LARGE', field: 'candidates', reason, cause } };
  }
  const parsed = compiledSchema.safeParse(json, FIRST_FAULT_ONLY);
  if (parsed.success) return { report: parsed.data };
  const [issue] = parsed.error.issues;
  const field = z.core.toDotPath(issue?.path ?? []) || null;
  const cause = issue ? faultOf(issue) : { code: 'WRONG_FORMAT' };
  return { fault: { code: 'MALFORMED', field, reason: issue?.message ?? 'Not a run report', cause } };
}

export const describeShapeFault = ({ field, reason }: ShapeFault): string => (field ? `${field}: ${reason}` : reason);

/** All that the log's readers need of a report. Its thousands of objects are gone, so it is cheap to keep. */
export interface ReportDigest extends ReportHead {
  is_counts_only: boolean;
  counts: RunCounts;
  contentFault: ReportFault<QualityCode> | null;
  /** JSON. The large parts are UTF-8 bytes, which the garbage collector need not copy. */
  packed: {
    /** The candidates in canonical form, which is also what the column `candidates` holds. */
    candidates: Buffer;
    /** A JSON object of the other columns that are made from the candidates. None is part of the report's id. */
    columns: string;
    /** A JSON object of the `OPTIONAL_COLUMNS` that the report has a value for. */
    optional: Buffer;
  };
}

export function digestReport(report: RunReport): ReportDigest {
  const { candidates, counts: sentCounts, ...head } = report;
  const counts = countRun(report);
  const { json, writtenKeys } = canonicalCandidates(candidates ?? []);
  const columns = {
    written_keys: writtenKeys,
    download_pending_count: countPendingDownloads(report, counts),
  };
  const { error_message, log_url, is_listing_capped } = head;
  const optional = { error_message, log_url, is_listing_capped, ...videoFieldArrays(candidates ?? []) };
  return {
    ...head,
    is_counts_only: Boolean(sentCounts),
    counts,
    contentFault: findContentFault(report),
    packed: {
      candidates: Buffer.from(json),
      columns: JSON.stringify(columns),
      optional: Buffer.from(JSON.stringify(optional)),
    },
  };
}
