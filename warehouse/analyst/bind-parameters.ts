// The engine binds each value by itself and prints it as a constant, which then stands in the statement.
// Bound to the statement itself, values would be hidden from the guard, and chdb would make the fold and pages wait
// for the whole query: it runs statements with parameters one at a time.
import { z } from 'zod';
import { MAX_SQL_PARAMETERS, type SqlParameters } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { splitAtPlaceholders, type Placeholder } from '../../core/sql-parameters.ts';
import { tokensOf } from '../../core/sql-tokens.ts';
import { withValuesInPlace, type ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { engineErrorType } from './engine-errors.ts';
import { parseType } from './results.ts';

// Types of plain values. Others name a table, run code while they are read, or take memory by the gigabyte.
const PLAIN_TYPE =
  /^(U?Int\d+|Float(32|64)|Decimal\d*|Bool(ean)?|String|UUID|IPv[46]|Date(32)?|DateTime(64)?|Enum\d*|Nothing)$/;
const COLLECTION = /^(Array|Tuple)$/;

const invalid = (code: string, message: string, values: Record<string, string | number>) =>
  new AppError('invalid', 'SQL_ERROR', message, undefined, [{ code, values }]);

const mistyped = ({ name, type }: Placeholder, value: unknown) =>
  invalid(
    'SQL_PARAMETER_MISTYPED',
    `The parameter ${name} must be of the type ${type}, and ${JSON.stringify(value).slice(0, 100)} is not.`,
    { name, type },
  );

export async function bindParameters(
  clickhouse: ClickHouse,
  sql: string,
  parameters: SqlParameters = {},
): Promise<string> {
  const parts = splitAtPlaceholders(sql);
  const keyOf = ({ name, type }: Placeholder) => `${name}:${type}`;
  const placeholders = new Map(parts.filter((part) => typeof part !== 'string').map((part) => [keyOf(part), part]));
  if (placeholders.size > MAX_SQL_PARAMETERS) {
    const message = `A query can have ${MAX_SQL_PARAMETERS} parameters at most.`;
    throw invalid('SQL_TOO_MANY_PARAMETERS', message, { limit: MAX_SQL_PARAMETERS });
  }
  for (const placeholder of placeholders.values()) check(placeholder, parameters);
  const constants = new Map<string, string>();
  await Promise.all(
    [...placeholders].map(async ([key, placeholder]) => {
      constants.set(key, await constantOf(clickhouse, placeholder, parameters[placeholder.name]));
    }),
  );
  return parts.map((part) => (typeof part === 'string' ? part : ` ${constants.get(keyOf(part))} `)).join('');
}

function check(placeholder: Placeholder, parameters: SqlParameters): void {
  const { name, type } = placeholder;
  if (!isPlain(type)) {
    const message = `The parameter ${name} cannot have the type ${type}. Use a text, a number, a date, a time or an array.`;
    throw new AppError('invalid', 'SQL_REFUSED', message, undefined, [
      { code: 'SQL_PARAMETER_TYPE', values: { name, type } },
    ]);
  }
  if (!Object.hasOwn(parameters, name)) {
    throw invalid('SQL_PARAMETER_MISSING', `The parameter ${name} has no value.`, { name });
  }
  const value = parameters[name];
  if (!isSpelledCollection(type, value) && !fits(type, value)) throw mistyped(placeholder, value);
}

function isPlain(type: string): boolean {
  // Outside quotes there is nothing that could end the placeholder.
  if (!/^(?:[\w (),=-]|'[^'\\{}]*')+$/.test(type)) return false;
  const { name, parameters } = parseType(type);
  return COLLECTION.test(name) ? parameters.every(isPlain) : PLAIN_TYPE.test(name);
}

/** Such as `['a', 'b']` in one text, as drivers and command lines send it. */
const isSpelledCollection = (type: string, value: unknown) =>
  typeof value === 'string' && COLLECTION.test(parseType(type).name);

const isDay = (text: string) => z.iso.date().safeParse(text).success;

/** The engine would take 300 for the UInt8 44, February 30 for a day in March, and NULL for a text. */
function fits(type: string, value: unknown): boolean {
  const { name, parameters } = parseType(type);
  if (value === null) return /^(LowCardinality *\( *)?Nullable/.test(type.trim());
  if (Array.isArray(value)) return name === 'Array' && value.every((item) => fits(parameters[0] ?? '', item));
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const [, unsigned, bits] = /^(U?)Int(\d{1,3})$/.exec(name) ?? [];
  if (bits) {
    // JSON has already rounded a longer number.
    if (!/^[+-]?\d+$/.test(text) || (typeof value === 'number' && !Number.isSafeInteger(value))) return false;
    return (unsigned ? BigInt.asUintN : BigInt.asIntN)(Number(bits), BigInt(text)) === BigInt(text);
  }
  if (/^(Float|Decimal)/.test(name)) return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$|^[+-]?(inf|nan)$/i.test(text);
  if (name === 'Date') return isDay(text) && text >= '1970-01-01' && text <= '2149-06-06';
  if (name === 'Date32') return isDay(text);
  if (name.startsWith('DateTime')) return isDay(text.slice(0, 10)) || /^\d{9,}(\.\d+)?$/.test(text);
  return !COLLECTION.test(name);
}

/** The engine binds no time that has an offset, though that is how the API writes one. */
function withUnixTimes(type: string, value: unknown): unknown {
  const { name, parameters } = parseType(type);
  if (Array.isArray(value)) return value.map((item) => withUnixTimes(parameters[0] ?? '', item));
  const time = z.iso.datetime({ offset: true }).safeParse(value).data;
  if (!time || !name.startsWith('DateTime')) return value;
  const fraction = name === 'DateTime' ? '' : (/\.\d+/.exec(time)?.[0] ?? '');
  return String(Math.floor(Date.parse(time) / 1000)).padStart(10, '0') + fraction;
}

async function constantOf(clickhouse: ClickHouse, placeholder: Placeholder, value: unknown): Promise<string> {
  const { type } = placeholder;
  const isSpelled = isSpelledCollection(type, value);
  const select = isSpelled
    ? `SELECT CAST({value: String}, '${type.replaceAll("'", "''")}')`
    : `SELECT {value: ${type}}`;
  try {
    if (isSpelled) await clickhouse.query(select, { value });
    const printed = await withValuesInPlace(clickhouse, select, { value: withUnixTimes(type, value) });
    const constant = printed.replace(/^SELECT | FROM system\.one$/g, '');
    // The guard lets only the public name through.
    return tokensOf(constant)
      .map((token) => (token === '_CAST' ? 'CAST' : token))
      .join('');
  } catch (error) {
    throw engineErrorType(error) ? mistyped(placeholder, value) : error;
  }
}
