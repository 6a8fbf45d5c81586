import { z } from 'zod';
import { toBusinessTime } from '../../core/calendar.ts';
import { groupBy } from '../../core/collections.ts';
import { idText, userText } from '../../core/contracts/common.ts';
import type {
  LibraryFilters,
  LibraryPage,
  LibraryQuery,
  LibraryRecord,
  LibraryTotals,
  LibraryVideo,
} from '../../core/contracts/library.ts';
import { readPageToken, toPage } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { fromFieldColumns, VIDEO_FIELD_COLUMNS, type VideoFieldColumns } from '../../core/video-fields.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { allClauses, clause, type Clause, type ReadContext } from '../read/query.ts';
import { timeOrNull } from '../read/run-sets.ts';
import { isSampleVideo, matchesOf, orderBy, orderingOf, type Ordering } from './selection.ts';

type VideoRow = Omit<LibraryVideo, 'published_at' | 'first_ingested_at'> &
  VideoFieldColumns & { published_ms: number | null; first_ingested_ms: number };

// A page's rows lie far apart, and the engine's large buffers would read much more than each needs.
const SCATTERED_READS = "local_filesystem_read_method = 'pread', max_read_buffer_size_local_fs = 16384";

/** Of videos that are blocked too. */
async function readVideos({ db, clickhouse }: ReadContext, keys: string[]): Promise<LibraryVideo[]> {
  if (keys.length === 0) return [];
  const isSample = await isSampleVideo(db);
  const rows = await clickhouse.query<VideoRow>(
    `SELECT asset_key, platform, url, title, author, ${VIDEO_FIELD_COLUMNS.join(', ')}, media_ref, package_ids,
      toUnixTimestamp64Milli(published_at) AS published_ms,
      toUnixTimestamp64Milli(first_ingested_at) AS first_ingested_ms, ${isSample.text} AS is_sample
    FROM library_video FINAL PREWHERE asset_key IN {keys: Array(String)}
    ORDER BY indexOf({keys: Array(String)}, asset_key)
    SETTINGS ${SCATTERED_READS}`,
    { ...isSample.parameters, keys },
  );
  return rows.map(({ published_ms, first_ingested_ms, ...row }) => ({
    ...fromFieldColumns(row),
    published_at: timeOrNull(published_ms),
    first_ingested_at: toBusinessTime(first_ingested_ms),
  }));
}

/** A video's place in an order. */
interface Place {
  sort_value: string | number | null;
  asset_key: string;
}

function isAfter({ value, type, order }: Ordering, { sort_value, asset_key }: Place): Clause {
  const hasLaterKey = 'asset_key > {after_key: String}';
  if (sort_value === null) return clause(`${value} IS NULL AND ${hasLaterKey}`, { after_key: asset_key });
  const after = `{after_value: ${type}}`;
  return clause(
    `${value} IS NULL OR ${value} ${order === 'asc' ? '>' : '<'} ${after} OR (${value} = ${after} AND ${hasLaterKey})`,
    { after_value: sort_value, after_key: asset_key },
  );
}

/** A page begins after the place of the last one's last video, so videos that arrive or leave move no other. */
export async function listLibrary(context: ReadContext, query: LibraryQuery): Promise<LibraryPage> {
  const ordering = orderingOf(query.sort, query.order);
  const { sort, order, value, type } = ordering;
  const token = z.tuple([
    z.literal(sort),
    z.literal(order),
    (type === 'String' ? userText : z.int()).nullable(),
    idText,
  ]);
  const after = readPageToken(query.page_token, token);
  const where = allClauses(
    await matchesOf(context.db, query),
    after && isAfter(ordering, { sort_value: after[2], asset_key: after[3] }),
  );
  const places = await context.clickhouse.query<Place>(
    `SELECT ${value} AS sort_value, asset_key FROM asset WHERE ${where.text} ${orderBy(ordering)} LIMIT {limit: UInt32}`,
    { ...where.parameters, limit: query.page_size + 1 },
  );
  const page = toPage(places, query.page_size, (place) => [sort, order, place.sort_value, place.asset_key]);
  const keys = page.items.map((place) => place.asset_key);
  return { ...page, items: await readVideos(context, keys) };
}

export async function totalLibrary({ db, clickhouse }: ReadContext, filters: LibraryFilters): Promise<LibraryTotals> {
  const where = await matchesOf(db, filters);
  // In whole milliseconds, so that the sum does not depend on the order of the rows.
  const [totals] = await clickhouse.query<LibraryTotals>(
    `SELECT count() AS video_count,
      sum(toUInt64(round(ifNull(seconds, 0) * 1000))) / 1000 AS duration_seconds, count() - count(seconds) AS unknown_duration_count,
      sum(ifNull(bytes, 0)) AS media_bytes, count() - count(bytes) AS unknown_size_count
    FROM (SELECT duration_seconds AS seconds, media_bytes AS bytes FROM asset WHERE ${where.text})`,
    where.parameters,
  );
  return totals as LibraryTotals;
}

const WRITING_SOURCES = `
  SELECT DISTINCT source_id FROM write_fact
  WHERE asset_key = {asset_key: String} AND report_id IN (
    SELECT report_id FROM run_current FINAL
    WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key = {asset_key: String}))`;

type RecordedPackage = LibraryRecord['packages'][number];

export async function readLibraryRecord(context: ReadContext, asset_key: string): Promise<LibraryRecord> {
  const { db, clickhouse } = context;
  const [video] = await readVideos(context, [asset_key]);
  if (!video) throw new AppError('not_found', 'NOT_IN_LIBRARY', `No counted run has written ${asset_key}.`);
  const listed = await clickhouse.query('SELECT 1 FROM asset WHERE asset_key = {asset_key: String}', { asset_key });
  const writers = await clickhouse.query<{ source_id: string }>(WRITING_SOURCES, { asset_key });
  const packages = await db.query<Omit<RecordedPackage, 'sources'>>(sql`
    SELECT package_id, name AS package_name, status = 'deleted' AS is_deleted, is_sample FROM strategy_package
    WHERE package_id = ANY(${video.package_ids}) ORDER BY package_id`);
  const sources = await db.query<RecordedPackage['sources'][number] & { package_id: string }>(sql`
    SELECT package_id, source_type, source_id, label AS source_label, status = 'deleted' AS is_deleted FROM source
    WHERE source_id = ANY(${writers.map((writer) => writer.source_id)}) ORDER BY source_id`);
  const sourcesOf = groupBy(sources, (source) => source.package_id);
  return {
    ...video,
    is_blocked: listed.length === 0,
    packages: packages.map((row) => ({ ...row, sources: sourcesOf.get(row.package_id) ?? [] })),
  };
}
