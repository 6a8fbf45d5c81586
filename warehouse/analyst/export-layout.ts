// What each column of an analyst's statement is exported as. The engine converts it, so no row passes through JavaScript.
import { buffer } from 'node:stream/consumers';
import { pagesOf, writeSpreadsheet } from '../../catalog/spreadsheet.ts';
import { BUSINESS_TIME_ZONE } from '../../core/calendar.ts';
import type { SqlExportFormat } from '../../core/contracts/sql-export.ts';
import { parseType, type ColumnType } from '../../core/sql-types.ts';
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

/** Converts the items of arrays too. */
function deeply(convert: Convert, depth = 0): Convert {
  return (value, type) => {
    if (type.name !== 'Array') return convert(value, type);
    const item = `_item${depth}`;
    const converted = deeply(convert, depth + 1)(item, parseType(type.parameters[0] ?? ''));
    return converted === item ? value : `arrayMap(${item} -> ${converted}, ${value})`;
  };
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

const quoted = (name: string) => `\`${name.replace(/[`\\]/g, '\\$&')}\``;

export async function layOut(statement: string, columns: Column[], exportFormat: SqlExportFormat) {
  const [format, convert] = LAYOUTS[exportFormat];
  const names = distinctNames(columns.map(({ name }) => name));
  const cells = columns.map(
    ({ name, type }, index) =>
      `${convert(`_exported.${quoted(name)}`, parseType(type))} AS ${quoted(names[index] ?? '')}`,
  );
  const emptySheet = { name: '', header: names, pages: pagesOf([]) };
  return {
    select: `SELECT ${cells.join(', ')} FROM (${statement}) AS _exported`,
    format,
    header: exportFormat === 'csv' ? await buffer(writeSpreadsheet(emptySheet, 'csv')) : undefined,
  };
}
