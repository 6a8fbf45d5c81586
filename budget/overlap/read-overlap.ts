import { z } from 'zod';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { sumOf } from '../../core/collections.ts';
import { idText } from '../../core/contracts/common.ts';
import type { NamedSource, Overlap, OverlapQuery } from '../../core/contracts/overlap.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { resolveDayRange, type ReadContext } from '../../warehouse/read/query.ts';
import { readBySource, readWrites } from './writes.ts';

const RUN_COUNTS = `
  SELECT source_id, countIf(is_counts_only) AS uncompared_run_count, sum(undeduplicated_count) AS uncompared_write_count
  FROM run_total FINAL
  WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
  GROUP BY source_id`;

type RunCounts = Record<'uncompared_run_count' | 'uncompared_write_count', number>;

/** Every source of the package has a row. A deleted source has one only if it ran in the range. */
export async function readOverlap(
  { db, clickhouse, clock }: ReadContext,
  package_id: string,
  query: OverlapQuery,
): Promise<Overlap> {
  await requirePackage(db, package_id);
  const range = resolveDayRange(clock, query);
  const days = { package: package_id, ...range };
  const [writes, runs, [undeleted]] = await Promise.all([
    readWrites(clickhouse, days),
    readBySource<RunCounts>(clickhouse, RUN_COUNTS, days),
    db.query<{ ids: string[] }>(sql`
      SELECT coalesce(json_agg(source_id), '[]') AS ids FROM source
      WHERE package_id = ${package_id} AND deleted_at IS NULL`),
  ]);

  const rows = [...new Set([...(undeleted?.ids ?? []), ...runs.keys()])].map((source_id) => ({
    source_id,
    written_count: writes.of(source_id).written_count,
    exclusive_count: writes.of(source_id).exclusive_count,
    uncompared_write_count: runs.get(source_id)?.uncompared_write_count ?? 0,
  }));
  const page = rankedPage(
    rows,
    (row) => (query.sort === 'shared' ? row.exclusive_count : 0) - row.written_count,
    query,
  );
  const covers = page.items.map((row) => writes.bestCover(row.source_id));
  const named = await nameSources(
    db,
    [...page.items, ...covers].flatMap((source) => source?.source_id ?? []),
  );

  const writing = rows.filter((row) => row.written_count > 0);
  const video_count = writes.videoCount;
  const exclusive_count = sumOf(rows, (row) => row.exclusive_count);
  return {
    ...range,
    items: page.items.map((row, index) => {
      const cover = covers[index];
      return { ...named(row.source_id), ...row, covered_by: cover ? { ...named(cover.source_id), ...cover } : null };
    }),
    next_page_token: page.next_page_token,
    totals: {
      source_count: rows.length,
      writing_source_count: writing.length,
      fully_covered_source_count: writing.filter((row) => row.exclusive_count === 0).length,
      video_count,
      exclusive_count,
      shared_count: video_count - exclusive_count,
      uncompared_run_count: sumOf([...runs.values()], (counts) => counts.uncompared_run_count),
      uncompared_write_count: sumOf(rows, (row) => row.uncompared_write_count),
    },
  };
}

/** Gives a look-up for these sources, deleted ones too. */
export async function nameSources(db: Queryable, sourceIds: string[]): Promise<(sourceId: string) => NamedSource> {
  const rows = await db.query<NamedSource>(sql`
    SELECT source_id, source_type, platform, label, deleted_at IS NOT NULL AS is_deleted FROM source
    WHERE source_id = ANY (${[...new Set(sourceIds)]}::text[])`);
  const byId = new Map(rows.map((row) => [row.source_id, row]));
  return (sourceId) => {
    const source = byId.get(sourceId);
    if (!source) throw new Error(`The catalog has no source ${sourceId}`);
    return source;
  };
}

const cursorSchema = z.object({ rank: z.number(), source_id: idText });
type Cursor = z.infer<typeof cursorSchema>;

const lowestFirst = (a: Cursor, b: Cursor) =>
  a.rank - b.rank || Number(a.source_id > b.source_id) - Number(a.source_id < b.source_id);

/** A page of rows that were computed whole: the lowest rank first, then by id. */
export function rankedPage<Row extends { source_id: string }>(
  rows: Row[],
  rankOf: (row: Row) => number,
  { page_size, page_token }: PageRequest,
): Page<Row> {
  const after = readPageToken(page_token, cursorSchema);
  const rest = rows
    .map((row) => ({ row, rank: rankOf(row), source_id: row.source_id }))
    .filter((cursor) => after === null || lowestFirst(after, cursor) < 0)
    .sort(lowestFirst);
  const page = toPage(rest, page_size, ({ rank, source_id }) => ({ rank, source_id }));
  return { ...page, items: page.items.map(({ row }) => row) };
}
