import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { ANALYST_VIEWS } from './views.ts';

/** Functions of these kinds only compute. A kind that a newer engine adds is refused until it is listed. */
const PURE_CATEGORIES = [
  ...['Arithmetic', 'Arrays', 'Bit', 'Bitmap', 'Comparison', 'Conditional', 'Dates and Times', 'Distance', 'Encoding'],
  ...['Financial', 'Geo', 'Hash', 'IP Address', 'JSON', 'Logical', 'Map', 'Mathematical', 'Null', 'Random Number'],
  ...['Rounding', 'String', 'String Replacement', 'String Search', 'String Splitting', 'Time Window', 'Tuple'],
  ...['Type Conversion', 'URL', 'UUID'],
];

const OTHER_PURE_FUNCTIONS = [
  ...['bar', 'byteSize', 'caseWithExpression', 'countDigits', 'digits', 'finalizeAggregation', 'identity', 'ignore'],
  ...['formatReadableDecimalSize', 'formatReadableQuantity', 'formatReadableSize', 'formatReadableTimeDelta'],
  ...['materialize', 'nested', 'parseTimeDelta', 'revision', 'rowNumberInAllBlocks', 'throwIf', 'toTypeName'],
  ...['transform', 'version', 'queryID', 'in', 'notIn', 'exists', 'grouping'],
];

export const PURE_TABLE_FUNCTIONS = ['numbers', 'generate_series', 'generateseries', 'values', 'zeros'];

const NAMES = `
  SELECT 'database' AS kind, lower(name) AS word FROM system.databases
  UNION ALL
  SELECT 'internal table', lower(name) FROM system.tables
  WHERE database = currentDatabase() AND name NOT IN {views: Array(String)}
  UNION ALL
  SELECT 'table function', lower(name) FROM system.table_functions
  WHERE lower(name) NOT IN {tableFunctions: Array(String)} AND name != 'format'
  UNION ALL
  SELECT 'function', lower(name) FROM system.functions
  WHERE NOT is_aggregate AND if(alias_to = '', name, alias_to) NOT IN (
    SELECT name FROM system.functions WHERE categories IN {categories: Array(String)} OR name IN {others: Array(String)}
  )`;

type Kind = 'database' | 'internal table' | 'table function' | 'function';
export type OffLimits = (kind: Kind, name: string) => boolean;

const known = new WeakMap<ClickHouse, OffLimits>();

/** Asks the engine itself what it has beyond the allowed, so that its own additions are covered too. */
export async function readOffLimits(clickhouse: ClickHouse): Promise<OffLimits> {
  const remembered = known.get(clickhouse);
  if (remembered) return remembered;
  const rows = await clickhouse.query<{ kind: Kind; word: string }>(NAMES, {
    views: ANALYST_VIEWS,
    tableFunctions: PURE_TABLE_FUNCTIONS,
    categories: PURE_CATEGORIES,
    others: OTHER_PURE_FUNCTIONS,
  });
  const names = new Set(rows.map(({ kind, word }) => `${kind} ${word}`));
  const offLimits: OffLimits = (kind, name) => names.has(`${kind} ${name.toLowerCase()}`);
  known.set(clickhouse, offLimits);
  return offLimits;
}
