// Which videos of the library are meant, and in what order. The list, its totals and the export share this.
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { spanOf } from '../../core/calendar.ts';
import { NUMBER_FIELDS, TEXT_SORTS, type LibraryFilters, type LibrarySort } from '../../core/contracts/library.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { allClauses, clause, inRange, type Clause } from '../read/query.ts';
import { openRange } from '../read/run-sets.ts';

/** Literal words, each of which must be in one of the columns. */
function hasWords(name: string, text: string, columns: string[]): Clause {
  const words = [...new Set(text.split(/\s+/))];
  return allClauses(
    ...words.map((word, index) => {
      const find = word.toLowerCase() === word.toUpperCase() ? 'position' : 'positionCaseInsensitiveUTF8';
      const found = columns.map((column) => `${find}(${column}, {${name}_${index}: String}) > 0`);
      return clause(found.join(' OR '), { [`${name}_${index}`]: word });
    }),
  );
}

const equals = (column: string, value: string) => clause(`${column} = {${column}: String}`, { [column]: value });

const hasItem = (column: string, item: string) =>
  clause(`arrayExists(item -> lowerUTF8(item) = lowerUTF8({${column}: String}), ${column})`, { [column]: item });

function hasAttribute(attribute: string): Clause {
  const [name, ...rest] = attribute.split('=');
  return allClauses(
    clause('mapContains(attributes, {attribute: String})', { attribute: name }),
    rest.length > 0 && clause('attributes[{attribute: String}] = {value: String}', { value: rest.join('=') }),
  );
}

const IS_IN_LANGUAGE = "startsWith(lower(concat(language, '-')), lower(concat({language: String}, '-')))";

const IS_WRITTEN_BY_SOURCE = `asset_key IN (
  SELECT asset_key FROM write_fact WHERE report_id IN (
    SELECT report_id FROM run_total_by_source FINAL WHERE source_id = {source_id: String} AND run_count > 0))`;

/** The condition on the view `asset`. A form sends an unused filter as empty text. */
export async function matchesOf(db: Queryable, filters: LibraryFilters): Promise<Clause> {
  const { keyword, description, package_id, source_id, language, tag, category, attribute } = filters;
  const { from, to, is_live, has_media, is_sample } = filters;
  if (package_id) await requirePackage(db, package_id);
  const [since, until] = spanOf({ from: filters.published_from, to: filters.published_to });
  const isSample = is_sample !== undefined && (await isSampleVideo(db));
  const limit = (column: string, operator: string, name: string, value: number | undefined) =>
    value !== undefined && clause(`${column} ${operator} {${name}: Float64}`, { [name]: value });

  return allClauses(
    ...(['platform', 'author', 'author_id', 'availability'] as const).map(
      (column) => filters[column] && equals(column, filters[column]),
    ),
    ...NUMBER_FIELDS.flatMap((field) => [
      limit(field, '>=', `min_${field}`, filters[`min_${field}`]),
      limit(field, '<=', `max_${field}`, filters[`max_${field}`]),
    ]),
    (from || to) && inRange(openRange({ from, to })),
    limit('toUnixTimestamp64Milli(published_at)', '>=', 'published_since', since?.getTime()),
    limit('toUnixTimestamp64Milli(published_at)', '<', 'published_until', until?.getTime()),
    is_live !== undefined && clause('is_live = {is_live: Bool}', { is_live }),
    has_media !== undefined && clause(has_media ? 'media_ref IS NOT NULL' : 'media_ref IS NULL'),
    isSample && clause(is_sample ? isSample.text : `NOT ${isSample.text}`, isSample.parameters),
    package_id && clause('has(package_ids, {package_id: String})', { package_id }),
    source_id && clause(IS_WRITTEN_BY_SOURCE, { source_id }),
    language && clause(IS_IN_LANGUAGE, { language }),
    tag && hasItem('tags', tag),
    category && hasItem('categories', category),
    attribute && hasAttribute(attribute),
    keyword && hasWords('keyword', keyword, ['title', 'author']),
    description && hasWords('description', description, ['description']),
  );
}

/** Whether only sample packages wrote a video. */
export async function isSampleVideo(db: Queryable): Promise<Clause> {
  const rows = await db.query<{ package_id: string }>(sql`SELECT package_id FROM strategy_package WHERE is_sample`);
  return clause('toBool(hasAll({samples: Array(String)}, package_ids))', {
    samples: rows.map((row) => row.package_id),
  });
}

export interface Ordering {
  sort: LibrarySort;
  order: 'asc' | 'desc';
  /** The expression that is sorted by: a text or a whole number, so that a page token holds it exactly. */
  value: string;
  type: 'String' | 'Int64';
}

// A page token has room for this much of a title.
const SORTED_CHARACTERS = 200;

const SORT_VALUES: Partial<Record<LibrarySort, string>> = {
  first_ingested_at: 'toUnixTimestamp64Milli(first_ingested_at)',
  published_at: 'toUnixTimestamp64Milli(published_at)',
  duration_seconds: 'toInt64(round(duration_seconds * 1000))',
  is_live: 'toUInt8(is_live)',
  title: `lowerUTF8(leftUTF8(title, ${SORTED_CHARACTERS}))`,
  author: `lowerUTF8(leftUTF8(author, ${SORTED_CHARACTERS}))`,
};

export function orderingOf(sort: LibrarySort, order?: Ordering['order']): Ordering {
  const isText = TEXT_SORTS.some((name) => name === sort);
  return {
    sort,
    order: order ?? (isText ? 'asc' : 'desc'),
    value: SORT_VALUES[sort] ?? sort,
    type: isText ? 'String' : 'Int64',
  };
}

export const orderBy = ({ value, order }: Ordering): string => `ORDER BY ${value} ${order} NULLS LAST, asset_key`;
