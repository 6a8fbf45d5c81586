// For the exports whose text the engine prints.

/** As the API writes a time. */
export const asBusinessTime = (value: string) =>
  `concat(replaceOne(toString(${value}, 'Etc/GMT-8'), ' ', 'T'), '+08:00')`;

// Comparing a byte costs a third of comparing a text.
const FORMULA_STARTS = [...Buffer.from("=+-@\t\r'")].join(', ');

/** The rule of `catalog/spreadsheet.ts`: a spreadsheet would run such text as a formula. */
export const escapeFormula = (value: string) =>
  String.raw`if(toUInt8(ascii(${value})) IN (${FORMULA_STARTS}), concat('\'', ${value}), ${value})`;

/** The header waits for the first rows, so that a statement that cannot begin sends nothing. */
export async function* withHeader(header: string | Buffer, rows: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const unsent = [Buffer.from(header)];
  for await (const piece of rows) yield* [...unsent.splice(0), piece];
  yield* unsent;
}
