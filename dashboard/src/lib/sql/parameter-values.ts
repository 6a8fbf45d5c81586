// Turns what was typed into a parameter's input into the value that the API takes.
import type { SqlParameters } from '../../../../core/contracts/sql.ts';
import type { Fault } from '../../../../core/faults.ts';
import type { Placeholder } from '../../../../core/sql-parameters.ts';
import { parseType } from '../../../../core/sql-types.ts';
import { isNullable, isOfType, rangeOf } from '../../../../core/sql-values.ts';

type Value = SqlParameters[string];
type Scalar = Exclude<Value, unknown[]>;

const KINDS = [
  [/^DateTime/, 'time'],
  [/^Date/, 'day'],
  [/^(U?Int\d|Float|Decimal)/, 'number'],
  [/^Bool/, 'flag'],
  [/^Enum/, 'choice'],
  [/^Array$/, 'list'],
  [/^String$/, 'text'],
] as const;
const SPELLED_LIST = /^\[\s*(['\d[(-].*)?\]$/;

export const inputKindOf = (type: string) => KINDS.find(([name]) => name.test(parseType(type).name))?.[1] ?? 'other';

/** The names that an Enum allows. */
export const choicesOf = (type: string): string[] =>
  parseType(type).parameters.map((choice) => /'(.*)'/s.exec(choice)?.[1] ?? '');

const itemTypeOf = (type: string) => parseType(type).parameters[0] ?? '';

export const textOfValue = (value: Value | undefined): string =>
  Array.isArray(value) ? value.map((item) => item ?? 'NULL').join('\n') : String(value ?? '');

/** Undefined when nothing was typed and the type has no empty value. */
function readScalar(type: string, typed: string): Scalar | undefined {
  const kind = inputKindOf(type);
  const text = kind === 'text' ? typed : typed.trim();
  if (text === '' && isNullable(type)) return null;
  if (kind === 'text') return text;
  if (kind === 'flag') return /^(true|1)$/i.test(text) || (/^(false|0|)$/i.test(text) ? false : text);
  if (text === '') return undefined;
  if (kind === 'time')
    return text.replace(/^([\d-]+)[T ](\d\d:\d\d)$/, '$1 $2:00').replace(/^([\d-]+)T([\d:.]+)$/, '$1 $2');
  if (kind !== 'number') return text;
  // A Chinese keyboard types full-width digits. A number that a double would round stays text.
  const digits = text.normalize('NFKC');
  const number = Number(digits);
  return String(number) === digits && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : digits;
}

function readText(type: string, text: string): Value | undefined {
  if (inputKindOf(type) !== 'list') return readScalar(type, text);
  if (SPELLED_LIST.test(text.trim())) return text.trim();
  const itemType = itemTypeOf(type);
  // A comma can be part of a text.
  const items = text.split(inputKindOf(itemType) === 'text' ? '\n' : /[\n,，、]/).map((item) => item.trim());
  return items
    .filter(Boolean)
    .map((item) => (item === 'NULL' && isNullable(itemType) ? null : (readScalar(itemType, item) ?? item)));
}

function faultOf(type: string, value: Value): Fault | undefined {
  const kind = inputKindOf(type);
  if (kind === 'list' && Array.isArray(value))
    return value.map((item) => faultOf(itemTypeOf(type), item)).find(Boolean);
  if (kind === 'choice' && typeof value === 'string' && !choicesOf(type).includes(value))
    return { code: 'NOT_ONE_OF', values: { allowed: choicesOf(type).join(', ') } };
  if (kind === 'flag' && typeof value === 'string') return { code: 'NOT_ONE_OF', values: { allowed: 'true, false' } };
  if (isOfType(type, value)) return undefined;
  const range = rangeOf(parseType(type).name);
  if (!range) return { code: kind === 'number' ? 'NOT_A_NUMBER' : kind === 'day' ? 'NOT_A_DAY' : 'WRONG_FORMAT' };
  if (!/^[+-]?\d+$/.test(String(value))) return { code: 'NOT_WHOLE' };
  const [min, max] = range.map(String) as [string, string];
  return Number(value) < 0 ? { code: 'TOO_SMALL', values: { min } } : { code: 'TOO_BIG', values: { max } };
}

export interface ReadValues {
  /** What to send: the good values of these parameters, and no others. */
  parameters: SqlParameters;
  /** By name. One without a value is `REQUIRED`. */
  faults: Map<string, Fault>;
}

/** `values` are as `ParameterInputs` leaves them: saved ones, and texts that were typed. */
export function readValues(placeholders: Placeholder[], values: SqlParameters): ReadValues {
  const good: [string, Value][] = [];
  const faults = new Map<string, Fault>();
  for (const { name, type } of placeholders) {
    const given = valueIn(values, name);
    const value = given === undefined || typeof given === 'string' ? readText(type, given ?? '') : given;
    const fault = value === undefined ? { code: 'REQUIRED' } : faultOf(type, value);
    if (fault) faults.set(name, fault);
    else if (value !== undefined) good.push([name, value]);
  }
  return { parameters: Object.fromEntries(good), faults };
}

/** A parameter can be named `constructor`. */
export const valueIn = (values: SqlParameters, name: string): Value | undefined =>
  Object.hasOwn(values, name) ? values[name] : undefined;
