import { requirePackage } from '../../catalog/packages/require-package.ts';
import type { Overlap, OverlapQuery } from '../../core/contracts/overlap.ts';
import { sumOf } from '../../core/sum.ts';
import { resolveDayRange } from '../../warehouse/read/day-range.ts';
import type { ReadContext } from '../../warehouse/read/subject.ts';
import { nameSources } from './name-sources.ts';
import { rankedPage } from './ranked-page.ts';
import { readRunCounts, readWrites } from './read-writes.ts';

const UNDELETED_SOURCES = `
  SELECT coalesce(json_agg(source_id), '[]') AS ids FROM source WHERE package_id = $1 AND deleted_at IS NULL`;

/** Every source of the package has a row, and a deleted one if it ran in the range. */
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
    readRunCounts(clickhouse, days),
    db.query<{ ids: string[] }>(UNDELETED_SOURCES, [package_id]),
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
