import { hasCollapsed, intakeDays, type Intake } from '../../core/attention.ts';
import { businessDayOf, startOfDay, type BusinessDay } from '../../core/calendar.ts';
import { groupBy } from '../../core/collections.ts';
import { batchesOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { ReadContext } from './query.ts';
import { sumRollup } from './rollups.ts';

// A bound list may have 128 KB.
const IDS_AT_ONCE = { size: 80_000 };

interface Watched {
  package_id: string;
  firstRunAt: number;
  isFlagged: boolean;
}

/** The packages whose intake has collapsed, for a reason other than that someone stopped them or their sources. */
export async function findCollapsed({ db, clickhouse, clock }: ReadContext, packages: Watched[]): Promise<Set<string>> {
  const today = businessDayOf(clock.now());
  const flaggedOn = await readFlagDays(
    db,
    packages.filter((pack) => pack.isFlagged).map((pack) => pack.package_id),
  );
  const { read: range, judgedFrom } = intakeDays(today, [...flaggedOn.values()]);
  const query = { measures: ['ingested_count'], range } as const;
  const days = await sumRollup(clickhouse, { ...query, dimensions: ['package_id', 'business_day'] });
  const daysOf = groupBy(days, (day) => day.package_id);

  const collapsed = new Set<string>();
  for (const { package_id, firstRunAt } of packages) {
    const byDay = new Map(daysOf.get(package_id)?.map((day) => [day.business_day, day.ingested_count]));
    const intake: Intake = { byDay, firstDay: businessDayOf(firstRunAt), flaggedOn: flaggedOn.get(package_id) };
    if (!hasCollapsed(intake, today) || (await wasResumed(db, package_id, judgedFrom))) continue;

    // Few packages come this far, so only they pay for a look at their sources.
    const stopped = await readStoppedSources(db, package_id, range.from, judgedFrom);
    for (const source_id of batchesOf(stopped, (id) => id.length, IDS_AT_ONCE)) {
      const filters = { package_id: [package_id], source_id };
      for (const day of await sumRollup(clickhouse, { ...query, filters, dimensions: ['business_day'] })) {
        byDay.set(day.business_day, (byDay.get(day.business_day) ?? 0) - day.ingested_count);
      }
    }
    if (hasCollapsed(intake, today)) collapsed.add(package_id);
  }
  return collapsed;
}

/** The day on which each package last gained the reason. */
async function readFlagDays(db: Queryable, packageIds: string[]): Promise<Map<string, BusinessDay>> {
  if (packageIds.length === 0) return new Map();
  const rows = await db.query<{ package_id: string; at: string }>(sql`
    SELECT package_id, max(created_at) AS at FROM operation_audit
    WHERE action = 'package.attention' AND package_id = ANY (${packageIds}::text[])
      AND after_value -> 'attention_reasons' ? 'INTAKE_COLLAPSED'
      AND NOT before_value -> 'attention_reasons' ? 'INTAKE_COLLAPSED'
    GROUP BY package_id`);
  return new Map(rows.map(({ package_id, at }) => [package_id, businessDayOf(Date.parse(at))]));
}

async function wasResumed(db: Queryable, packageId: string, since: BusinessDay): Promise<boolean> {
  const records = await db.query(sql`
    SELECT FROM operation_audit
    WHERE package_id = ${packageId} AND action = 'package.resume' AND created_at >= ${startOfDay(since)} LIMIT 1`);
  return records.length > 0;
}

/**
 * The sources that were not meant to run throughout the judged days: done, deleted, paused by hand or switched off.
 * One that the scheduler paused is a fault, and not among them.
 */
async function readStoppedSources(
  db: Queryable,
  packageId: string,
  readFrom: BusinessDay,
  judgedFrom: BusinessDay,
): Promise<string[]> {
  const judged = startOfDay(judgedFrom);
  const rows = await db.query<{ source_id: string }>(sql`
    WITH version AS (
      SELECT enabled_platforms, lead(published_at) OVER (ORDER BY version_number) AS replaced_at
      FROM package_version WHERE package_id = ${packageId} AND published_at IS NOT NULL
    )
    SELECT source_id FROM schedule_policy
    WHERE package_id = ${packageId} AND coalesce(deleted_at, 'infinity') >= ${startOfDay(readFrom)} AND (
      status IN ('completed', 'deleted') OR (status = 'paused' AND paused_reason IS NULL)
      OR EXISTS (
        SELECT FROM version WHERE coalesce(replaced_at, 'infinity') >= ${judged} AND platform <> ALL (enabled_platforms)
      )
      OR source_id IN (
        SELECT source_id FROM operation_audit
        WHERE package_id = ${packageId} AND action = 'source.resume' AND created_at >= ${judged}
      )
    )`);
  return rows.map(({ source_id }) => source_id);
}
