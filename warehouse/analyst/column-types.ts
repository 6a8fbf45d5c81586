import { toBusinessTime } from '../../core/business-day.ts';

export interface ColumnType {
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
