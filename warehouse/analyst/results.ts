// Turns the engine's printed values into the API's values and into a spreadsheet's cells.
import { pagesOf, type Cell, type Sheet } from '../../catalog/spreadsheet.ts';
import { toBusinessTime } from '../../core/calendar.ts';
import type { SqlResult } from '../../core/contracts/sql.ts';
import { translate, type Language } from '../../core/language.ts';

interface ColumnType {
  /** Such as `UInt64` or `Array`, without `Nullable` and `LowCardinality`. */
  name: string;
  parameters: string[];
}

export function parseType(text: string): ColumnType {
  // An element of a named tuple starts with its name.
  const [, name = text, inside = ''] = /^(?:(?:\w+|`(?:[^`\\]|\\.)*`) )?(\w+)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  const parameters = splitParameters(inside);
  const isWrapper = ['Nullable', 'LowCardinality', 'SimpleAggregateFunction'].includes(name);
  return isWrapper ? parseType(parameters.at(-1) ?? '') : { name, parameters };
}

function splitParameters(text: string): string[] {
  const parameters = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[(),]/gs)) {
    if (token === '(') depth += 1;
    if (token === ')') depth -= 1;
    if (token !== ',' || depth > 0) continue;
    parameters.push(text.slice(start, index));
    start = index + 1;
  }
  return text === '' ? [] : [...parameters, text.slice(start)];
}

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
