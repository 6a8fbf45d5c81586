import { Refusal } from './errors.ts';

const withHeaders = (name: string) => [name, `${name}WithNames`, `${name}WithNamesAndTypes`];

/**
 * The engine has more. Some of those read a schema or a template from a file, or ask a registry (Protobuf, Template,
 * AvroConfluent), and some show only the first rows (Pretty, Vertical).
 */
const FORMATS_BY_MEDIA_TYPE = {
  'text/tab-separated-values; charset=UTF-8': [
    ...['TabSeparated', 'TabSeparatedRaw', 'TSV', 'TSVRaw'].flatMap(withHeaders),
    'TSKV',
  ],
  'text/csv; charset=UTF-8': withHeaders('CSV'),
  'application/json; charset=UTF-8': [
    ...['JSON', 'JSONStrings', 'JSONCompact', 'JSONCompactStrings', 'JSONObjectEachRow', 'JSONEachRowWithProgress'],
    ...['JSONColumns', 'JSONCompactColumns', 'JSONColumnsWithMetadata'],
  ],
  'application/x-ndjson; charset=UTF-8': ['JSONEachRow', 'JSONStringsEachRow', 'JSONLines', 'NDJSON'],
  'text/plain; charset=UTF-8': [
    ...['JSONCompactEachRow', 'JSONCompactStringsEachRow', 'CustomSeparated'].flatMap(withHeaders),
    ...['Markdown', 'Values', 'Null'],
  ],
  'application/octet-stream': [
    ...withHeaders('RowBinary'),
    ...['Native', 'Arrow', 'ArrowStream', 'Parquet', 'ORC', 'Avro', 'ODBCDriver2'],
  ],
};

export interface Format {
  name: string;
  mediaType: string;
}

export const FORMATS: Format[] = Object.entries(FORMATS_BY_MEDIA_TYPE).flatMap(([mediaType, names]) =>
  names.map((name) => ({ name, mediaType })),
);

export function formatNamed(wanted: string): Format {
  const format = FORMATS.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (format) return format;
  const offered = 'TabSeparated, CSV, JSON, JSONEachRow, Markdown, RowBinary, Native, Arrow or Parquet';
  throw new Refusal('UNKNOWN_FORMAT', `The format ${wanted} is not offered. Use one such as ${offered}.`);
}
