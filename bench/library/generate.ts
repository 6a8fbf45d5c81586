// A library and the facts behind it, both made inside the engine: deriving one from the other would take the benchmark
// too long. Its comparison with plain SQL fails if the two disagree.
import { readFileSync } from 'node:fs';
import { DAY } from '../../core/clock.ts';
import { authorKeySql } from '../../warehouse/blocks.ts';

const VIDEOS = readFileSync(new URL('videos.sql', import.meta.url), 'utf8');
const VIDEOS_AT_ONCE = 1_000_000;
const VIDEOS_IN_A_RUN = 50;
const DAYS = 100;

const FIELDS = `asset_key, platform, url, title, author, published_at, media_ref, author_id, description, duration_seconds,
  width, height, like_count, language, tags, categories, has_tags, has_categories, thumbnail_ref, media_bytes`;
// An hour later, another run finds it with twice the views, and rejects it.
const IS_FETCHED_AGAIN = 'number % 5 = 0';

const factsOf = ({ again, where }) => `
  INSERT INTO candidate_fact (
    ${FIELDS}, view_count, package_id, started_at, business_day, report_id, run_id, position, candidate_id, stages_passed,
    written_at
  )
  SELECT ${FIELDS}, view_count * ${1 + again}, package_id, addHours(started_at, ${again}) AS at, toDate(at),
    2 * run + ${1 + again} AS report_id, concat('run_', report_id), 1 + number % ${VIDEOS_IN_A_RUN} AS position,
    concat('c', position), ${again ? '1, NULL' : '4, started_at'}
  FROM (${VIDEOS}) WHERE ${where}`;

const LIBRARY = `
  INSERT INTO library_video (
    ${FIELDS}, view_count, package_ids, first_ingested_at, business_day, author_key, is_announced, version
  )
  SELECT ${FIELDS}, view_count * if(${IS_FETCHED_AGAIN}, 2, 1), [package_id], started_at, toDate(started_at),
    ${authorKeySql('platform', 'author_id')}, true, 1
  FROM (${VIDEOS})`;

const FACTS = [factsOf({ again: 0, where: 'true' }), factsOf({ again: 1, where: IS_FETCHED_AGAIN })];

// The embedded engine runs statements that have parameters one at a time.
const withValues = (sql, values) =>
  sql.replace(/{(\w+): [^}]+}/g, (_, name) => JSON.stringify(values[name]).replaceAll('"', "'"));

export async function generateLibrary(clickhouse, packages, videos) {
  const runs = Math.ceil(videos / VIDEOS_IN_A_RUN);
  const plan = {
    packages: packages.map(({ id }) => id),
    first_ms: Date.now() - (DAYS + 1) * DAY,
    run_ms: Math.floor((DAYS * DAY) / runs),
  };
  async function insert(steps) {
    for (let first = 0; first < videos; first += VIDEOS_AT_ONCE) {
      const count = Math.min(VIDEOS_AT_ONCE, videos - first);
      for (const step of steps) await clickhouse.command(withValues(step, { ...plan, first, count }));
    }
  }
  await Promise.all([insert(FACTS), insert([LIBRARY])]);
  await clickhouse.command(
    "INSERT INTO run_current SELECT concat('run_', number), number, 1 FROM numbers(1, {reports: UInt64})",
    { reports: 2 * runs },
  );
}
