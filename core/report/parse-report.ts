import { z } from 'zod';
import { messageOf } from '../errors.ts';
import { faultOf, type Fault } from '../faults.ts';
import { toStorableText } from '../text.ts';
import { MAX_CANDIDATES, MAX_REPORT_BYTES, runReportSchema, type RunReport } from './run-report.ts';

export interface ShapeFault {
  code: 'MALFORMED' | 'TOO_LARGE';
  /** Such as `candidates[3].steps[0].stage`; null when the fault is not in one field. */
  field: string | null;
  reason: string;
  /** The reason, for a page to word. */
  cause: Fault;
}

export type ParsedReport = { report: RunReport; fault?: never } | { report?: never; fault: ShapeFault };

const utf8 = new TextDecoder('utf-8', { fatal: true });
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
    json = JSON.parse(utf8.decode(bytes));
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
