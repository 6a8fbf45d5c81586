import { publishedPackage } from '../../test/support/packages.ts';

const PACKAGES = [
  { platform: 'youtube', priority: 'high' },
  { platform: 'youtube', priority: 'normal' },
  { platform: 'tiktok', priority: 'normal' },
  { platform: 'tiktok', priority: 'low' },
];

// An id of the usual length that sorts by `n`, as those of one import do.
const copyOf = (id) => `left(${id}, -8) || lpad(to_hex(n), 8, '0')`;

export const COPY_QUERY = `
  INSERT INTO crawl_query (query_id, package_id, query_text, source_key, platform, category_l1, category_l2,
    category_l3, origin, version_id, status, created_at)
  SELECT ${copyOf('query_id')}, package_id, query_text || n, source_key || n, platform, category_l1, category_l2,
    category_l3, origin, version_id, status, created_at
  FROM crawl_query, generate_series(1, $2::int) n WHERE query_id = $1`;

export const COPY_SCHEDULE = `
  INSERT INTO schedule_policy (schedule_policy_id, package_id, source_type, source_id, platform, priority, status,
    schedule_period, next_run_at, leasable_at, rule_version, enabled)
  SELECT ${copyOf('schedule_policy_id')}, package_id, source_type, ${copyOf('source_id')}, platform, priority, status,
    schedule_period, next_run_at, leasable_at, rule_version, enabled
  FROM schedule_policy, generate_series(1, $2::int) n WHERE source_id = $1`;

/** Publishes one Query in each of a few packages, and copies them in SQL, which is far quicker than an import. */
export async function addDueSources(server, db, count) {
  for (const [index, settings] of PACKAGES.entries()) {
    const { sources } = await publishedPackage(server, { queries: [{ text: '扣篮 best dunks', ...settings }] });
    const copies = Math.floor((count + index) / PACKAGES.length) - 1;
    await db.query({ text: COPY_QUERY, values: [sources[0].source_id, copies] });
    await db.query({ text: COPY_SCHEDULE, values: [sources[0].source_id, copies] });
  }
  // Copying new sources into the warehouse belongs to their import, not to what is measured.
  await db.query('DELETE FROM mirror_queue');
}
