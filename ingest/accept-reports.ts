// From a request's body to the log.
import { AppError } from '../core/errors.ts';
import { toHeaders, type Delivery } from '../core/report/delivery.ts';
import { describeShapeFault } from '../core/report/parse-report.ts';
import type { ReportHead } from '../core/report/run-report.ts';
import type { Log } from '../infra/log/log.ts';
import { readNewReport } from '../infra/log/read-report.ts';
import { takeTurns } from '../infra/turns.ts';

export interface ReportLine {
  /** From 1, blank lines included, as an editor shows it. */
  number: number;
  bytes: Buffer;
}

const NEWLINE = 0x0a;
const SPACE = 0x20;

/** One at a time, so that a body of millions of bad lines is refused at its first. */
export function* splitLines(body: Buffer): Generator<ReportLine> {
  for (let start = 0, number = 1; start < body.length; number++) {
    const newline = body.indexOf(NEWLINE, start);
    const end = newline === -1 ? body.length : newline;
    if (end > start) {
      const bytes = body.subarray(start, end);
      if (bytes.some((byte) => byte > SPACE)) yield { number, bytes };
    }
    start = end + 1;
  }
}

export interface LineRules {
  package_required?: boolean;
}

/** Each line as a report. The first bad one throws an error that names its line and field. */
export async function* checkLines(
  lines: Iterable<ReportLine>,
  { package_required = false }: LineRules = {},
): AsyncGenerator<{ report: ReportHead; bytes: Buffer }> {
  let isEmpty = true;
  const turn = takeTurns();
  for (const { number, bytes } of lines) {
    const { report, fault } = readNewReport(bytes);
    if (fault) {
      const message = `Line ${number}: ${describeShapeFault(fault)}`;
      const details = { line: number, field: fault.field, reason: fault.reason };
      const faults = [{ ...fault.cause, line: number, field: fault.field ?? undefined }];
      throw fault.code === 'TOO_LARGE'
        ? new AppError('too_large', 'REPORT_TOO_LARGE', message, details, faults)
        : new AppError('invalid', 'INVALID_REPORT', message, details, faults);
    }
    if (package_required && !report.package_id) {
      const details = { line: number, field: 'package_id', reason: 'Required now that the migration is complete' };
      throw new AppError('invalid', 'PACKAGE_REQUIRED', `Line ${number}: package_id: ${details.reason}`, details, [
        { code: 'PACKAGE_REQUIRED', line: number, field: 'package_id' },
      ]);
    }
    isEmpty = false;
    yield { report, bytes };
    await turn();
  }
  if (isEmpty) throw new AppError('invalid', 'INVALID_REPORT', 'The request holds no report.');
}

/** Appends all of a request's reports to the log, or none if one is malformed. They go in as they were sent. */
export async function acceptReports(
  log: Log,
  lines: Iterable<ReportLine>,
  delivery: Delivery,
  rules?: LineRules,
): Promise<number> {
  const headers = toHeaders(delivery);
  const messages = [];
  for await (const { report, bytes } of checkLines(lines, rules))
    messages.push({ key: report.run_id, value: bytes, headers });
  await log.append(messages);
  return messages.length;
}
