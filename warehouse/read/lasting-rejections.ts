// What a source's latest runs rejected for good. Each run reports these again, so older runs need not be read.
import { isDeepStrictEqual } from 'node:util';
import { DETAILS_READ_AT, LASTING_REASONS, mayStillImprove } from '../../core/business-rules/lasting.ts';
import type { LastingRejection } from '../../core/contracts/videos.ts';
import { fromFieldColumns, VIDEO_FIELD_COLUMNS, type VideoFieldColumns } from '../../core/video-fields.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { withRules } from '../../scheduler/attempt-store.ts';
import type { ReadContext } from './query.ts';
import { timeOrNull } from './run-sets.ts';

const REMEMBERED_TASKS = 10;

// A run cannot have started long before it was leased, even by a crawler's own clock.
const REJECTIONS = `
  SELECT asset_key, rejected_reason_code AS reason_code, title, author,
    toUnixTimestamp64Milli(published_at) AS published_ms, ${VIDEO_FIELD_COLUMNS.join(', ')}
  FROM candidate_fact
  WHERE (package_id, business_day, started_at, report_id) IN (
      SELECT package_id, business_day, started_at, report_id FROM run_total_by_source FINAL
      WHERE source_id = {source_id: String} AND business_day >= toDate(fromUnixTimestamp64Milli({since_ms: Int64})) - 1
        AND run_id IN {run_ids: Array(String)} AND run_count > 0
    )
    AND asset_key IN {keys: Array(String)} AND rejected_reason_code IN {reasons: Array(String)}
    AND mapContains(attributes, {read_at: String}) AND NOT ifNull(is_live, false)
  ORDER BY started_at DESC
  LIMIT 1 BY asset_key`;

type Row = VideoFieldColumns &
  Record<'asset_key' | 'reason_code' | 'title' | 'author', string> & { published_ms: number | null };

/** By asset key. Only runs under the same business rules as this one count. */
export async function readLastingRejections(
  { db, clickhouse }: ReadContext,
  { run_id, source_id }: Record<'run_id' | 'source_id', string>,
  keys: string[],
): Promise<Map<string | null, LastingRejection>> {
  const rejections = new Map<string | null, LastingRejection>();
  const leases = await db.query<Record<'run_id' | 'version_id' | 'leased_at', string>>(sql`
    SELECT run_id, lease.version_id, leased_at
    FROM (SELECT task_id FROM task WHERE source_id = ${source_id} ORDER BY scheduled_at DESC LIMIT ${REMEMBERED_TASKS}) latest
    JOIN run_lease lease USING (task_id)
    ORDER BY leased_at`);
  if (leases.length < 2 || keys.length === 0) return rejections;
  const runs = await withRules(db, leases);
  const own = runs.find((run) => run.run_id === run_id);
  const alike = runs.filter(
    (run) => run !== own && isDeepStrictEqual(run.rules.business_rules, own?.rules.business_rules),
  );
  if (!alike[0]) return rejections;

  const rows = await clickhouse.query<Row>(REJECTIONS, {
    source_id,
    since_ms: Date.parse(alike[0].leased_at),
    run_ids: alike.map((run) => run.run_id),
    keys,
    reasons: LASTING_REASONS,
    read_at: DETAILS_READ_AT,
  });
  for (const row of rows) {
    const { asset_key, reason_code, title, author, published_ms, ...fields } = fromFieldColumns(row);
    const readMs = Date.parse(fields.attributes?.[DETAILS_READ_AT] ?? '');
    if (Number.isNaN(readMs) || mayStillImprove({ reason_code, readMs, publishedMs: published_ms })) continue;
    const facts = { ...fields, title: title || null, author: author || null, published_at: timeOrNull(published_ms) };
    rejections.set(asset_key, { reason_code, facts });
  }
  return rejections;
}
