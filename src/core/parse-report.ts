import { z } from 'zod';
import { messageOf } from './errors.ts';
import { MAX_CANDIDATES, MAX_REPORT_BYTES, runReportSchema, type RunReport } from './run-report.ts';
import { toStorableText } from './text.ts';

export interface ShapeFault {
  code: 'MALFORMED' | 'TOO_LARGE';
  /** Such as `candidates[3].steps[0].stage`; null when the fault is not in one field. */
  field: string | null;
  reason: string;
}

export type ParsedReport = { report: RunReport; fault?: never } | { report?: never; fault: ShapeFault };

const utf8 = new TextDecoder('utf-8', { fatal: true });
const compiledSchema = z.compile(runReportSchema);
// Otherwise 8 MB of empty steps would make millions of issues.
const FIRST_FAULT_ONLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };
const withCandidates = z.object({ candidates: z.custom<unknown[]>(Array.isArray) });

export function parseReport(bytes: Uint8Array): ParsedReport {
  if (bytes.length > MAX_REPORT_BYTES) {
    return { fault: { code: 'TOO_LARGE', field: null, reason: 'A report holds at most 8 MB' } };
  }
  let json: unknown;
  try {
    json = JSON.parse(utf8.decode(bytes));
  } catch (error) {
    return { fault: { code: 'MALFORMED', field: null, reason: `Not UTF-8 JSON: ${toStorableText(messageOf(error))}` } };
  }
  // Checked first, so that an oversized list is refused without looking at its items.
  if ((withCandidates.safeParse(json).data?.candidates.length ?? 0) > MAX_CANDIDATES) {
    const reason = `A report holds at most ${MAX_CANDIDATES} candidates`;
    return { fault: { code: 'TOO_LARGE', field: 'candidates', reason } };
  }
  const parsed = compiledSchema.safeParse(json, FIRST_FAULT_ONLY);
  if (parsed.success) return { report: parsed.data };
  const [issue] = parsed.error.issues;
  const field = z.core.toDotPath(issue?.path ?? []) || null;
  return { fault: { code: 'MALFORMED', field, reason: issue?.message ?? 'Not a run report' } };
}

export const describeShapeFault = ({ field, reason }: ShapeFault): string => (field ? `${field}: ${reason}` : reason);
