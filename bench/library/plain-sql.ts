// A page of the library and its totals, worked out from the facts.
import { toBusinessTime } from '../../core/calendar.ts';

/** Those that the generated reports know. A field that no report has would only slow plain SQL down. */
const FIELDS = `url published_at author_id description duration_seconds width height view_count like_count language
  thumbnail_ref media_bytes`.split(/\s+/);
const LATEST_VALUES = [
  ...FIELDS.map((name) => `argMax(c.${name}, started_at) AS ${name}`),
  ...['title', 'author', 'media_ref'].map((name) => `argMax(nullIf(c.${name}, ''), started_at) AS ${name}`),
  ...['tags', 'categories'].map((name) => `argMaxIf(c.${name}, started_at, has_${name}) AS ${name}`),
];

// The engine computes only the columns that the outer statement uses.
const videosWhere = (condition) => `(
  SELECT asset_key, ${LATEST_VALUES.join(', ')}, min(written_at) AS first_ingested_at,
    arraySort(groupUniqArrayIf(package_id, stages_passed = 4)) AS package_ids
  FROM current_candidate AS c
  WHERE ${condition} AND asset_key NOT IN (SELECT block_key FROM mirror_block FINAL)
  GROUP BY asset_key
  HAVING first_ingested_at IS NOT NULL)`;

const NEWEST = 'ORDER BY first_ingested_at DESC, asset_key LIMIT 50';
const TOTALS = `count() AS video_count, sum(v.duration_seconds) AS duration_seconds,
  countIf(v.duration_seconds IS NULL) AS unknown_duration_count, sum(v.media_bytes) AS media_bytes,
  countIf(v.media_bytes IS NULL) AS unknown_size_count`;

const toTime = (text) => text && toBusinessTime(Date.parse(`${text.replace(' ', 'T')}+08:00`));

/** Tuned, it groups only videos that ever had the word, and finds a page's keys before it reads their other fields. */
export async function askPlainSql(clickhouse, keyword, { isTuned }) {
  const matches = keyword ? '(title ILIKE {pattern: String} OR author ILIKE {pattern: String})' : 'true';
  const everMatched = `asset_key IN (SELECT asset_key FROM candidate_fact WHERE ${matches})`;
  const found = `${videosWhere(isTuned && keyword ? everMatched : 'true')} AS v WHERE ${matches}`;
  const page = isTuned ? videosWhere(`asset_key IN (SELECT asset_key FROM ${found} ${NEWEST})`) : found;
  const parameters = { pattern: `%${keyword}%` };
  const rows = await clickhouse.query(`SELECT * FROM ${page} ${NEWEST}`, parameters);
  const [totals] = await clickhouse.query(`SELECT ${TOTALS} FROM ${found}`, parameters);
  const items = rows.map((row) => ({
    ...row,
    published_at: toTime(row.published_at),
    first_ingested_at: toTime(row.first_ingested_at),
    tags: row.tags.length > 0 ? row.tags : null,
    categories: row.categories.length > 0 ? row.categories : null,
  }));
  return { items, totals };
}
