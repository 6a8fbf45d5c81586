// Stand-ins for the system tables that drivers and BI tools read. What they say of databases, views and columns is
// written out as constants: a filter over the real tables would let an error message quote the rows that it hides.
import { restrictedSettings, type RestrictedLimits } from '../../infra/clickhouse/clickhouse.ts';
import { literal } from '../../infra/clickhouse/quoting.ts';
import { ANALYST_DATABASE, type View } from './schema.ts';

export interface Visible {
  views: View[];
  limits: RestrictedLimits;
  /** The condition on `system.functions` that the functions meet which a statement may call. */
  isCallable: string;
}

type Value = string | number | null;

/** A client does not say which language it wants. */
export const commentOf = ({ description }: Pick<View, 'description'>): string =>
  `${description.en} / ${description.zh}`;

/** Names the columns, and leaves out the view's SELECT, which is of internal tables. */
export const declarationOf = (view: View): string =>
  [
    `CREATE VIEW ${ANALYST_DATABASE}.${view.name}\n(`,
    view.columns
      .map((column) => `    \`${column.name}\` ${column.type} COMMENT ${literal(commentOf(column))}`)
      .join(',\n'),
    `)\nCOMMENT ${literal(commentOf(view))}`,
  ].join('\n');

export const rowsOf = (structure: string, rows: Value[][]): string =>
  `values(${literal(structure)}, ${rows.map((row) => `(${row.map(literal).join(', ')})`).join(', ')})`;

const each = (value: string, names: string) =>
  names
    .split(' ')
    .map((name) => `${value} AS ${name}`)
    .join(', ');

const DATABASE = literal(ANALYST_DATABASE);
const NO_TEXT = 'CAST(NULL AS Nullable(String))';
const NO_NUMBER = 'CAST(NULL AS Nullable(UInt64))';
const NO_UUID = "defaultValueOfTypeName('UUID')";
const SIZES = [
  'character_octet_length',
  'numeric_precision',
  'numeric_precision_radix',
  'numeric_scale',
  'datetime_precision',
] as const;

const viewRows = ({ views }: Visible) =>
  rowsOf(
    'name String, comment String, create_table_query String',
    views.map((view) => [view.name, commentOf(view), declarationOf(view)]),
  );

const columnRows = ({ views }: Visible) =>
  rowsOf(
    `table String, name String, type String, position UInt64, comment String, ${SIZES.map((size) => `${size} Nullable(UInt64)`).join(', ')}`,
    views.flatMap((view) =>
      view.columns.map((column, index) => [
        ...[view.name, column.name, column.type, index + 1, commentOf(column)],
        ...SIZES.map((size) => column[size]),
      ]),
    ),
  );

/** The engine's manual of itself. No condition is pushed past a LIMIT, so none meets a row that is left out. */
const manual = (table: string, columns: string, condition = 'true') =>
  `SELECT ${columns} FROM system.${table} WHERE ${condition} LIMIT 100000`;

/** A setting's value is the engine's built-in default, or crawlbook's own: never what a server was configured with. */
function settings({ limits }: Visible): string {
  const own = Object.entries(restrictedSettings(limits));
  const [names, values] = [0, 1].map((side) => own.map((entry) => literal(String(entry[side]))).join(', '));
  return manual(
    'settings',
    `name, transform(name, [${names}], [${values}], default) AS value, toUInt8(value != default) AS changed, description,
    ${each(NO_TEXT, 'min max')}, 0 AS readonly, type, default, alias_for, is_obsolete`,
    "type != 'Custom'",
  );
}

/** The standard's names are upper case, and the engine has each column in both cases. */
function inBothCases(select: string): string {
  const names = [...select.matchAll(/ AS ([a-z_]+)(?=,|\s|$)/g)].map(([, name = '']) => name);
  return `SELECT *, ${names.map((name) => `${name} AS ${name.toUpperCase()}`).join(', ')} FROM (${select})`;
}

const VIEW_NAMES = `${each(DATABASE, 'table_catalog table_schema')}, name AS table_name`;

const STAND_INS: Record<string, (visible: Visible) => string> = {
  'system.one': () => 'SELECT 0 AS dummy',
  'system.databases': () => `
    SELECT ${DATABASE} AS name, 'Atomic' AS engine, ${each("''", 'data_path metadata_path')}, ${NO_UUID} AS uuid,
      engine AS engine_full, '' AS comment, name AS database`,
  'system.tables': (visible) => `
    SELECT ${DATABASE} AS database, name, ${NO_UUID} AS uuid, 'View' AS engine, 0 AS is_temporary, '' AS metadata_path,
      ${each('emptyArrayString()', 'data_paths dependencies_database dependencies_table')},
      toDateTime(0) AS metadata_modification_time, create_table_query,
      ${each("''", 'engine_full as_select partition_key sorting_key primary_key sampling_key storage_policy')},
      ${each(NO_NUMBER, 'total_rows total_bytes')}, comment, 0 AS has_own_data, name AS table
    FROM ${viewRows(visible)}`,
  'system.columns': (visible) => `
    SELECT ${DATABASE} AS database, table, name, type, position, ${each("''", 'default_kind default_expression')},
      ${each('toUInt64(0)', 'data_compressed_bytes data_uncompressed_bytes marks_bytes')}, comment,
      ${each('0', 'is_in_partition_key is_in_sorting_key is_in_primary_key is_in_sampling_key')},
      '' AS compression_codec, ${SIZES.join(', ')}
    FROM ${columnRows(visible)}`,
  // A view stores nothing.
  'system.parts': () => `
    SELECT ${each("''", 'database table engine partition name')}, 0 AS active, toDateTime(0) AS modification_time,
      ${each('toUInt64(0)', 'rows bytes bytes_on_disk data_compressed_bytes data_uncompressed_bytes')},
      ${each('toDate(0)', 'min_date max_date')}
    LIMIT 0`,
  'system.settings': settings,
  'system.functions': ({ isCallable }) =>
    manual(
      'functions',
      'name, is_aggregate, case_insensitive, alias_to, origin, description, syntax, arguments, returned_value, examples, categories',
      `origin = 'System' AND (${isCallable})`,
    ),
  'system.data_type_families': () => manual('data_type_families', 'name, case_insensitive, alias_to'),
  'system.table_engines': () => "SELECT 'View' AS name",
  'information_schema.schemata': () =>
    inBothCases(`
      SELECT ${each(DATABASE, 'catalog_name schema_name schema_owner')},
        ${each(NO_TEXT, 'default_character_set_catalog default_character_set_schema default_character_set_name sql_path')}`),
  'information_schema.tables': (visible) =>
    inBothCases(`
      SELECT ${VIEW_NAMES}, 'VIEW' AS table_type, ${each(NO_NUMBER, 'table_rows data_length index_length')},
        ${NO_TEXT} AS table_collation, comment AS table_comment
      FROM ${viewRows(visible)}`),
  'information_schema.views': (visible) =>
    inBothCases(`
      SELECT ${VIEW_NAMES}, '' AS view_definition, 'NONE' AS check_option, ${each("'NO'", 'is_updatable is_insertable_into')}
      FROM ${viewRows(visible)}`),
  'information_schema.columns': (visible) =>
    inBothCases(`
      SELECT ${each(DATABASE, 'table_catalog table_schema')}, table AS table_name, name AS column_name,
        position AS ordinal_position, '' AS column_default, if(type LIKE '%Nullable(%' AND type NOT LIKE 'Array%', 'YES', 'NO') AS is_nullable,
        type AS data_type, character_octet_length AS character_maximum_length,
        ${SIZES.map((size) => `${size} AS ${size}`).join(', ')}, comment AS column_comment, type AS column_type
      FROM ${columnRows(visible)}`),
};

export const SYSTEM_TABLES = Object.keys(STAND_INS);

/** The name in `SYSTEM_TABLES` of a table as it was written, if it is there. */
export function findSystemTable(database: string, table: string): string | undefined {
  const written = `${database}.${table}`;
  const name = /^information_schema$/i.test(database) ? written.toLowerCase() : written;
  return SYSTEM_TABLES.includes(name) ? name : undefined;
}

export const standInFor = (name: string, visible: Visible): string => STAND_INS[name]?.(visible) ?? '';
