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
