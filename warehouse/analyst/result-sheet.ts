import { pagesOf, type Cell, type Sheet } from '../../catalog/exports/spreadsheet.ts';
import type { SqlResult } from '../../core/contracts/sql.ts';
import { translate, type Language } from '../../core/language.ts';

const TRUNCATED = { en: 'TRUNCATED: only the first {count} rows', zh: '结果已截断：只有前 {count} 行' };

// Excel keeps 15 digits of a number.
const LARGEST_EXACT_INTEGER = 10 ** 15 - 1;

function toCell(value: unknown): Cell {
  if (typeof value === 'number')
    return Number.isSafeInteger(value) && Math.abs(value) > LARGEST_EXACT_INTEGER ? String(value) : value;
  return value === null || typeof value === 'string' || typeof value === 'boolean' ? value : JSON.stringify(value);
}

/** A file is passed on without its HTTP headers, so one that was cut short says so in its last row. */
export function toSheet({ columns, rows, totals, truncated }: SqlResult, language: Language): Sheet {
  const notice = columns.map((_, index) =>
    index === 0 ? translate(TRUNCATED, language, { count: rows.length }) : null,
  );
  const lines = [...rows, ...(totals ? [totals] : []), ...(truncated ? [notice] : [])];
  return {
    name: truncated ? 'query-truncated' : 'query',
    header: columns.map(({ name }) => name),
    pages: pagesOf(lines.map((line) => line.map(toCell))),
  };
}
