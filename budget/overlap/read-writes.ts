import type { DayRange } from '../../core/business-day.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { statement } from '../../infra/sql-files.ts';
import { Writes } from './writes.ts';
import { parseWrittenVideos } from './written-videos.ts';

const WRITTEN_VIDEOS = statement('clickhouse', 'budget/written-videos');
const RUN_COUNTS = statement('clickhouse', 'budget/run-counts');

export interface PackageDays extends DayRange {
  package: string;
}

export interface RunCounts {
  uncompared_run_count: number;
  uncompared_write_count: number;
}

export async function readWrites(clickhouse: ClickHouse, days: PackageDays): Promise<Writes> {
  return Writes.from(parseWrittenVideos(await clickhouse.queryBinary(WRITTEN_VIDEOS, { ...days })));
}

/** Of the sources that ran. */
export const readRunCounts = (clickhouse: ClickHouse, days: PackageDays): Promise<Map<string, RunCounts>> =>
  readBySource(clickhouse, RUN_COUNTS, { ...days });

export async function readBySource<Row>(
  clickhouse: ClickHouse,
  sql: string,
  parameters: Record<string, unknown>,
): Promise<Map<string, Row>> {
  const rows = await clickhouse.query<Row & { source_id: string }>(sql, parameters);
  return new Map(rows.map(({ source_id, ...row }) => [source_id, row as Row]));
}
