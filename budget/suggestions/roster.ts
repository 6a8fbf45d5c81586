import { requirePackage } from '../../catalog/packages/require-package.ts';
import { getLatestVersion, getVersion } from '../../catalog/packages/versions.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const SCHEDULED_SOURCES = statement('postgres', 'budget/scheduled-sources');
const LAST_PERIOD_CHANGES = `
  SELECT source_id, max(created_at) AS at FROM frequency_event WHERE source_id = ANY ($1::text[]) GROUP BY source_id`;

export interface ScheduledSource {
  source_id: string;
  schedule_period: SchedulePeriod;
  is_running: boolean;
}

type ScheduleGroup = Omit<ScheduledSource, 'source_id'> & { source_ids: string[] };

/** A package's schedules and settings as they are now. */
export interface Roster {
  sources: ScheduledSource[];
  periodChangedAt: Map<string, number>;
  listingLimit: number;
  draftListingLimit: number;
}

/** `periodChangedAt` is read only for the sources in `changesOf`. */
export async function readRoster(db: Queryable, package_id: string, changesOf: string[]): Promise<Roster> {
  return { ...(await readSchedules(db, package_id)), periodChangedAt: await readPeriodChanges(db, changesOf) };
}

export async function readSchedules(db: Queryable, package_id: string): Promise<Omit<Roster, 'periodChangedAt'>> {
  const { version_id } = await requirePackage(db, package_id);
  const latest = await getLatestVersion(db, package_id);
  const inForce = version_id ? await getVersion(db, version_id) : latest;
  const groups = await db.query<ScheduleGroup>(SCHEDULED_SOURCES, [package_id]);
  const sources = groups.flatMap(({ source_ids, schedule_period, is_running }) =>
    source_ids.map((source_id) => ({ source_id, schedule_period, is_running })),
  );
  return { sources, listingLimit: inForce.rules.listing_limit, draftListingLimit: latest.rules.listing_limit };
}

export async function readPeriodChanges(db: Queryable, sourceIds: string[]): Promise<Roster['periodChangedAt']> {
  const changes = await db.query<{ source_id: string; at: string }>(LAST_PERIOD_CHANGES, [sourceIds]);
  return new Map(changes.map(({ source_id, at }) => [source_id, Date.parse(at)]));
}
