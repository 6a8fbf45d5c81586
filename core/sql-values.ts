// Which values a parameter's type takes. The server refuses by this, and a page says so beside the input.
import { parseType } from './sql-types.ts';

export const COLLECTION = /^(Array|Tuple)$/;

export const isNullable = (type: string): boolean => /^(LowCardinality *\( *)?Nullable/.test(type.trim());

/** Such as `['a', 'b']` in one text, as drivers and command lines send it. Only the engine can check it. */
export const isSpelledCollection = (type: string, value: unknown): boolean =>
  typeof value === 'string' && COLLECTION.test(parseType(type).name);

export const isOfType = (type: string, value: unknown): boolean =>
  isSpelledCollection(type, value) || fits(type, value);

/** The least and the greatest value of an integer type. */
export function rangeOf(typeName: string): [bigint, bigint] | undefined {
  const [, unsigned, bits] = /^(U?)Int(\d{1,3})$/.exec(typeName) ?? [];
  if (!bits) return undefined;
  const count = 2n ** BigInt(bits);
  return unsigned ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

const isDay = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;

/** The engine would take 300 for the UInt8 44, February 30 for a day in March, and NULL for a text. */
function fits(type: string, value: unknown): boolean {
  const { name, parameters } = parseType(type);
  if (value === null) return isNullable(type);
  if (Array.isArray(value)) return name === 'Array' && value.every((item) => fits(parameters[0] ?? '', item));
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const range = rangeOf(name);
  if (range) {
    // JSON has already rounded a longer number.
    if (!/^[+-]?\d+$/.test(text) || (typeof value === 'number' && !Number.isSafeInteger(value))) return false;
    return BigInt(text) >= range[0] && BigInt(text) <= range[1];
  }
  if (/^(Float|Decimal)/.test(name)) return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$|^[+-]?(inf|nan)$/i.test(text);
  if (name === 'Date') return isDay(text) && text >= '1970-01-01' && text <= '2149-06-06';
  if (name === 'Date32') return isDay(text);
  if (name.startsWith('DateTime')) return isDay(text.slice(0, 10)) || /^\d{9,}(\.\d+)?$/.test(text);
  return !COLLECTION.test(name);
}
