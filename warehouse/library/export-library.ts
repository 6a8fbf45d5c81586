import {
  libraryVideoSchema,
  NUMBER_FIELDS,
  type LibraryExportQuery,
  type LibraryFormat,
  type LibraryVideo,
} from '../../core/contracts/library.ts';
import type { Actor } from '../../core/roles.ts';
import { COLLECTION_FIELDS } from '../../core/video-fields.ts';
import { recordAudit } from '../../people/audit.ts';
import { asBusinessTime, escapeFormula, withHeader } from '../exported-text.ts';
import type { ReadContext } from '../read/query.ts';
import { totalLibrary } from './read-library.ts';
import { isSampleVideo, matchesOf, orderBy, orderingOf } from './selection.ts';

type Column = keyof LibraryVideo;
const COLUMNS = Object.keys(libraryVideoSchema.shape) as Column[];

const isTime = (column: Column) => column === 'published_at' || column === 'first_ingested_at';
const isCollection = (column: Column) => COLLECTION_FIELDS.some((name) => name === column);
const NOT_TEXT: Column[] = [...NUMBER_FIELDS, 'is_live', 'is_sample'];

interface Layout {
  format: string;
  /** What a column is exported as, where `value` is the column in the view. */
  cell(column: Column, value: string): string;
  extraColumns?: string[];
  header?: string;
}

const LAYOUTS: Record<LibraryFormat, Layout> = {
  parquet: {
    format: 'Parquet',
    cell: (_, value) => value,
    // The engine writes no null list or map.
    extraColumns: COLLECTION_FIELDS.map((name) => `has_${name}`),
  },
  ndjson: {
    format: 'JSONEachRow',
    cell(column, value) {
      if (isCollection(column)) return `if(has_${column}, CAST(${value}, 'Dynamic'), NULL)`;
      return isTime(column) ? asBusinessTime(value) : value;
    },
  },
  csv: {
    format: 'CSV',
    cell(column, value) {
      if (isCollection(column)) return `if(has_${column}, toJSONString(${value}), NULL)`;
      if (column === 'package_ids') return `toJSONString(${value})`;
      if (isTime(column)) return asBusinessTime(value);
      return NOT_TEXT.includes(column) ? value : escapeFormula(value);
    },
    // Without the byte order mark Excel reads UTF-8 in the machine's own code page.
    header: `\uFEFF${COLUMNS.join(',')}\r\n`,
  },
};

/** One statement reads it all, so it is the library as it was at one moment. */
export async function exportLibrary(
  context: ReadContext,
  actor: Actor,
  query: LibraryExportQuery,
  signal: AbortSignal,
): Promise<AsyncIterable<Buffer>> {
  const { db, clickhouse, clock } = context;
  const { video_count } = await totalLibrary(context, query);
  await db.transaction((tx) =>
    recordAudit(tx, { actor: actor.name, at: clock.now(), package_id: query.package_id ?? null }, [
      { action: 'library.export', after_value: { ...query, video_count } },
    ]),
  );

  const layout = LAYOUTS[query.format];
  const cells = COLUMNS.map((column) => `${layout.cell(column, `video.${column}`)} AS ${column}`);
  const [where, isSample] = [await matchesOf(db, query), await isSampleVideo(db)];
  const statement = `
    SELECT ${[...cells, ...(layout.extraColumns ?? [])].join(', ')}
    FROM (
      SELECT *, ${isSample.text} AS is_sample FROM asset WHERE ${where.text}
      ${orderBy(orderingOf(query.sort ?? 'asset_key', query.order))}
    ) AS video`;
  const parameters = { ...where.parameters, ...isSample.parameters };

  const rows = clickhouse.stream(statement, { format: layout.format, parameters, signal });
  return layout.header ? withHeader(layout.header, rows) : rows;
}
