import type { SqlSchema } from '../../core/contracts/sql.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { describeColumn } from './columns.ts';
import { ANALYST_VIEWS, VIEW_DESCRIPTIONS } from './views.ts';

const COLUMNS = `
  SELECT table, name, type FROM system.columns
  WHERE database = currentDatabase() AND table IN {views: Array(String)}
  ORDER BY position`;

/** Names and types come from the engine, so they cannot differ from what a query meets. */
export async function readSqlSchema(clickhouse: ClickHouse): Promise<SqlSchema> {
  const columns = await clickhouse.query<{ table: string; name: string; type: string }>(COLUMNS, {
    views: ANALYST_VIEWS,
  });
  const { seconds, memoryBytes, resultBytes, resultRows } = clickhouse.restrictedLimits;
  return {
    views: Object.entries(VIEW_DESCRIPTIONS).map(([view, [en, zh]]) => ({
      name: view,
      description: { en, zh },
      columns: columns
        .filter(({ table }) => table === view)
        .map(({ name, type }) => ({
          name,
          type: type.replace(/^LowCardinality\((.*)\)$/, '$1'),
          description: describeColumn(view, name),
        })),
    })),
    limits: { seconds, memory_bytes: memoryBytes, result_bytes: resultBytes, rows: resultRows },
  };
}
