// The engine binds each value by itself and prints it as a constant, which then stands in the statement.
// Bound to the statement itself, values would be hidden from the guard, and chdb would make the fold and pages wait
// for the whole query: it runs statements with parameters one at a time.
import { z } from 'zod';
import { MAX_SQL_PARAMETERS, type SqlParameters } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { splitAtPlaceholders, type Placeholder } from '../../core/sql-parameters.ts';
import { tokensOf } from '../../core/sql-tokens.ts';
import { parseType } from '../../core/sql-types.ts';
import { COLLECTION, isOfType, isSpelledCollection } from '../../core/sql-values.ts';
import { withValuesInPlace, type ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { engineErrorType } from './engine-errors.ts';

// Types of plain values. Others name a table, run code while they are read, or take memory by the gigabyte.
const PLAIN_TYPE =
  /^(U?Int\d+|Float(32|64)|Decimal\d*|Bool(ean)?|String|UUID|IPv[46]|Date(32)?|DateTime(64)?|Enum\d*|Nothing)$/;

const invalid = (code: string, message: string, values: Record<string, string | number>) =>
  new AppError('invalid', 'SQL_ERROR', message, undefined, [{ code, values }]);

export const mistyped = ({ name, type }: Placeholder, value: unknown) =>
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
  if (!isOfType(type, value)) throw mistyped(placeholder, value);
}

function isPlain(type: string): boolean {
  // Outside quotes there is nothing that could end the placeholder.
  if (!/^(?:[\w (),=-]|'[^'\\{}]*')+$/.test(type)) return false;
  const { name, parameters } = parseType(type);
  return COLLECTION.test(name) ? parameters.every(isPlain) : PLAIN_TYPE.test(name);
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
