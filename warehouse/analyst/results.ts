// Turns the engine's printed values into the API's values and into a spreadsheet's cells.
import { pagesOf, type Cell, type Sheet } from '../../catalog/spreadsheet.ts';
import { toBusinessTime } from '../../core/calendar.ts';
import type { SqlResult } from '../../core/contracts/sql.ts';
import { translate, type Language } from '../../core/language.ts';
import { parseType, type ColumnType } from '../../core/sql-types.ts';

type Reader = (value: unknown) => unknown;

/** Turns what the engine printed for a value of this type into what the API answers. */
export function readerOf(type: string): Reader {
  const read = presentReaderOf(parseType(type));
  return (value) => (value === null ? null : read(value));
}

function presentReaderOf({ name, parameters }: ColumnType): Reader {
  if (/^U?Int/.test(name) && !name.startsWith('Interval'))
    return (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
  if (name.startsWith('Decimal')) return (value) => (String(Number(value)) === value ? Number(value) : value);
  if (name.startsWith('DateTime')) return (value) => toOffsetTime(String(value));
  if (name === 'Array') {
    const read = readerOf(parameters[0] ?? '');
    return (value) => (value as unknown[]).map(read);
  }
  if (name === 'Tuple') {
    const readers = parameters.map(readerOf);
    return (value) => readers.map((read, index) => read((value as unknown[])[index]));
  }
  if (name === 'Map') {
    const read = readerOf(parameters[1] ?? '');
    return (value) => Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, read(item)]));
  }
  return (value) => value;
}

// A Date stops at milliseconds, so finer digits are carried over as text.
const toOffsetTime = (utc: string): string =>
  toBusinessTime(new Date(utc)).replace('+', `${/\.\d{3}(\d+)/.exec(utc)?.[1] ?? ''}+`);

const TRUNCATED = { en: 'TRUNCATED: only the first {count} rows', zh: '结果已截断：只有前 {count} 行' };

// Excel keeps 15 digits of a number.
const LARGEST_EXACT_INTEGER = 10 ** 15 - 1;

function toCell(value: unknown, isDate?: boolean): Cell {
  if (isDate && typeof value === 'string') return { date: value };
  if (typeof value === 'number')
    return Number.isSafeInteger(value) && Math.abs(value) > LARGEST_EXACT_INTEGER ? String(value) : value;
  return value === null || typeof value === 'string' || typeof value === 'boolean' ? value : JSON.stringify(value);
}

/** A file is passed on without its HTTP headers, so one that was cut short says so in its last row. */
export function toSheet({ columns, rows, totals, truncated }: SqlResult, name: string, language: Language): Sheet {
  const notice = columns.map((_, index) =>
    index === 0 ? translate(TRUNCATED, language, { count: rows.length }) : null,
  );
  const isDate = columns.map(({ type }) => parseType(type).name.startsWith('Date'));
  const lines = [...rows, ...(totals ? [totals] : [])].map((row) =>
    row.map((value, index) => toCell(value, isDate[index])),
  );
  return {
    name,
    header: columns.map(({ name }) => name),
    pages: pagesOf(truncated ? [...lines, notice] : lines),
  };
}

/** Readers of Arrow, Parquet and JSON find a column by its name. */
export function distinctNames(names: string[]): string[] {
  const taken = new Set<string>();
  for (const name of names) {
    let distinct = name;
    for (let copy = 2; taken.has(distinct); copy += 1) distinct = `${name}_${copy}`;
    taken.add(distinct);
  }
  return [...taken];
}
