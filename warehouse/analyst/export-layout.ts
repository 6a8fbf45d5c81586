// What each column of an analyst's statement is exported as. The engine converts it, so no row passes through JavaScript.
import { buffer } from 'node:stream/consumers';
import { pagesOf, writeSpreadsheet } from '../../catalog/spreadsheet.ts';
import { BUSINESS_TIME_ZONE } from '../../core/calendar.ts';
import type { SqlExportFormat } from '../../core/contracts/sql-export.ts';
import { elementNameOf, parseType, type ColumnType } from '../../core/sql-types.ts';
import { literal, quotedName } from '../../infra/clickhouse/quoting.ts';
import { asBusinessTime, escapeFormula } from '../exported-text.ts';
import { distinctNames } from './results.ts';

export interface Column {
  name: string;
  type: string;
}

type Convert = (value: string, type: ColumnType) => string;

const isTime = ({ name }: ColumnType) => name.startsWith('DateTime');
const asTime = (value: string, { name }: ColumnType) =>
  name === 'DateTime64' ? value : `toDateTime64(${value}, 3, '${BUSINESS_TIME_ZONE}')`;

/** Converts what arrays, maps and tuples hold too. */
function deeply(convert: Convert, depth = 0): Convert {
  const inner = (value: string, type = '') => deeply(convert, depth + 1)(value, parseType(type));
  function each(array: string, type?: string): string {
    const item = `_item${depth}`;
    const converted = inner(item, type);
    return converted === item ? array : `arrayMap(${item} -> ${converted}, ${array})`;
  }
  return (value, type) => {
    const { name, parameters } = type;
    if (name === 'Array') return each(value, parameters[0]);
    if (name !== 'Map' && name !== 'Tuple') return convert(value, type);
    const parts =
      name === 'Map'
        ? [`mapKeys(${value})`, `mapValues(${value})`]
        : parameters.map((_, index) => `tupleElement(${value}, ${index + 1})`);
    const converted = parts.map((part, index) => (name === 'Map' ? each : inner)(part, parameters[index]));
    if (converted.every((part, index) => part === parts[index])) return value;
    return name === 'Map'
      ? `mapFromArrays(${converted.join(', ')})`
      : tupleOf(converted, parameters.map(elementNameOf));
  };
}

/** Only a cast gives the elements their names back. */
function tupleOf(elements: string[], names: (string | undefined)[]): string {
  const tuple = `tuple(${elements.join(', ')})`;
  if (!names[0]) return tuple;
  const types = elements.map((element, index) => `${literal(`${names[index]} `)}, toTypeName(${element})`);
  return `CAST(${tuple}, concat('Tuple(', ${types.join(", ', ', ")}, ')'))`;
}

/** The engine would write these as bare numbers or bytes. */
const toTyped = deeply((value, type) => {
  if (isTime(type)) return asTime(value, type);
  if (type.name === 'Date') return `toDate32(${value})`;
  if (type.name === 'Nothing') return `CAST(${value}, 'Nullable(String)')`;
  return /^(Enum\d+|UUID|IPv[46]|U?Int(128|256)|FixedString)$/.test(type.name) ? `toString(${value})` : value;
});

const toJson = deeply((value, type) => (isTime(type) ? asBusinessTime(asTime(value, type)) : value));

const toCell: Convert = (value, type) => {
  if (/^(Array|Tuple|Map)$/.test(type.name)) return `toJSONString(${toJson(value, type)})`;
  if (/^(U?Int\d+|Float\d+|Decimal\d*|Bool|Nothing|Date.*)$/.test(type.name)) return toJson(value, type);
  return escapeFormula(type.name === 'String' ? value : `toString(${value})`);
};

const LAYOUTS: Record<SqlExportFormat, [engineFormat: string, Convert]> = {
  parquet: ['Parquet', toTyped],
  arrow: ['ArrowStream', toTyped],
  csv: ['CSV', toCell],
  ndjson: ['JSONEachRow', toJson],
};

export async function layOut(statement: string, columns: Column[], exportFormat: SqlExportFormat) {
  const [format, convert] = LAYOUTS[exportFormat];
  const names = distinctNames(columns.map(({ name }) => name));
  const cells = columns.map(
    ({ name, type }, index) =>
      `${convert(`_exported.${quotedName(name)}`, parseType(type))} AS ${quotedName(names[index] ?? '')}`,
  );
  const emptySheet = { name: '', header: names, pages: pagesOf([]) };
  return {
    select: `SELECT ${cells.join(', ')} FROM (${statement}) AS _exported`,
    format,
    header: exportFormat === 'csv' ? await buffer(writeSpreadsheet(emptySheet, 'csv')) : undefined,
  };
}
