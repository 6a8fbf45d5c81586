// How far back a task has to look, from its source's last successes.
import { isDeepStrictEqual } from 'node:util';
import { toBusinessTime } from '../core/calendar.ts';
import { DAY } from '../core/clock.ts';
import { groupBy } from '../core/collections.ts';
import type { LeasedTask } from '../core/contracts/tasks.ts';
import type { PackageRules } from '../core/package-rules.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { withRules } from './attempt-store.ts';

/** A platform finds a video only some time after it was published. */
const MARGIN_MS = DAY;
/** A video that had too few views when it was new gets this long to gather them. */
const POPULARITY_MARGIN_MS = 7 * DAY;

export type ListingWindow = Pick<LeasedTask, 'last_success_at' | 'published_after' | 'should_relist'>;

interface Success {
  source_id: string;
  version_id: string;
  leased_at: string;
  rules: PackageRules;
}

/** Whether `rules` may take videos that a run under `earlier` saw and left, or did not reach. */
const mayTakeMore = (rules: PackageRules, earlier: PackageRules): boolean =>
  rules.listing_limit > earlier.listing_limit || !isDeepStrictEqual(rules.business_rules, earlier.business_rules);

function windowOf({ source_type, rules }: Due, [last, before]: Success[]): ListingWindow {
  if (!last) return { last_success_at: null, published_after: null, should_relist: true };
  const last_success_at = toBusinessTime(Date.parse(last.leased_at));
  const isByRelevance = source_type === 'query' && rules.search_mode === 'relevance';
  if (isByRelevance || mayTakeMore(rules, last.rules)) {
    return { last_success_at, published_after: null, should_relist: true };
  }
  // The run after a change of rules searched all time, and so may have missed what was new.
  const covered = before && mayTakeMore(last.rules, before.rules) ? before : last;
  const countsViews = rules.business_rules.popularity.enabled;
  const from = Date.parse(covered.leased_at) - (countsViews ? POPULARITY_MARGIN_MS : MARGIN_MS);
  return { last_success_at, published_after: toBusinessTime(from), should_relist: countsViews };
}

type Due = Pick<LeasedTask, 'source_id' | 'source_type' | 'rules'>;

/** A Query whose text was edited is a new source, and so starts afresh. */
export async function withListingWindows<Row extends Due>(
  db: Queryable,
  due: Row[],
): Promise<(Row & { window: ListingWindow })[]> {
  const rows = await db.query<Omit<Success, 'rules'>>(sql`
    SELECT wanted.source_id, success.version_id, success.leased_at
    FROM unnest(${due.map(({ source_id }) => source_id)}::text[]) AS wanted (source_id)
    CROSS JOIN LATERAL (
      SELECT lease.version_id, lease.leased_at
      FROM task
      CROSS JOIN LATERAL (
        SELECT * FROM run_lease WHERE task_id = task.task_id AND outcome = 'succeeded' ORDER BY attempt LIMIT 1
      ) lease
      WHERE task.source_id = wanted.source_id AND task.status = 'succeeded' AND NOT task.is_silent
      ORDER BY task.scheduled_at DESC LIMIT 2
    ) success
    ORDER BY success.leased_at DESC`);
  const successes = groupBy(await withRules(db, rows), ({ source_id }) => source_id);
  return due.map((row) => Object.assign(row, { window: windowOf(row, successes.get(row.source_id) ?? []) }));
}
