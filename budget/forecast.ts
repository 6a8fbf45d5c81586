import { foundPackage, type PackageRow } from '../catalog/packages/read-packages.ts';
import { findDraft } from '../catalog/packages/versions.ts';
import { addDays, businessDayOf, startOfDay, toBusinessTime } from '../core/calendar.ts';
import { DAY } from '../core/clock.ts';
import { sumOf } from '../core/collections.ts';
import {
  FORECAST_ASSUMPTIONS,
  FORECAST_DAYS,
  type Forecast,
  type PackageForecast,
  type PackageForecastDay,
} from '../core/contracts/forecast.ts';
import { resumedRunAt } from '../core/ladder.ts';
import { PLATFORMS, type Platform } from '../core/vocabulary.ts';
import type { Database, Queryable } from '../infra/postgres/database.ts';
import { longStatement, sql, type Sql } from '../infra/postgres/sql.ts';
import { COHORT_COLUMNS, cohortKey, epochMs, IS_SCHEDULED, startsOf, type Cohort } from '../scheduler/due-tasks.ts';
import { sampleControl, type PlatformControl } from '../scheduler/platform-control.ts';
import { loadPlatforms } from '../scheduler/platforms.ts';
import type { SchedulerContext } from '../scheduler/schedule-lock.ts';

const draftCohortsSql = longStatement<{
  packageId: string;
  platforms: Platform[];
  now: Date;
  cohortColumns: Sql;
  cohortKey: Sql;
  heldAt: Sql;
}>('budget/forecast-draft');

/** The tasks of all real packages. */
export function forecastAll({ db, clock }: SchedulerContext): Promise<Forecast> {
  return inSnapshot(db, async (tx) => {
    const now = clock.now();
    const controls = await loadPlatforms(tx, now);
    const cohorts = await readCohorts(tx, now, false, null);
    return { ...headOf(now), platforms: PLATFORMS.map((name) => forecastPlatform(controls[name], cohorts, now)) };
  });
}

export function forecastPackage({ db, clock }: SchedulerContext, package_id: string): Promise<PackageForecast> {
  return inSnapshot(db, async (tx) => {
    const now = clock.now();
    const { status, draft_revision, is_sample } = await readPackageState(tx, package_id);
    const is_paused = status === 'paused';
    const draft = status === 'completed' ? undefined : await findDraft(tx, package_id);
    const controls = await loadPlatforms(tx, now);
    const cohorts = [
      ...(await readCohorts(tx, now, is_sample, package_id)),
      ...(draft && !is_paused ? await readDraftCohorts(tx, now, package_id, draft.enabled_platforms) : []),
    ];
    const platforms = PLATFORMS.map((name) =>
      forecastPlatform(is_sample ? sampleControl(name) : controls[name], cohorts, now),
    );
    const total = (field: 'draft_added_count' | 'draft_removed_count') =>
      sumOf(platforms, ({ days }) => sumOf(days, (day) => day[field]));
    const effect = { added_task_count: total('draft_added_count'), removed_task_count: total('draft_removed_count') };
    return {
      ...headOf(now),
      package_id,
      is_sample,
      is_paused,
      draft: draft ? { draft_revision, ...effect } : null,
      platforms,
    };
  });
}

function headOf(now: Date): Omit<Forecast, 'platforms'> {
  const from = businessDayOf(now);
  const to = addDays(from, FORECAST_DAYS - 1);
  return { as_of: toBusinessTime(now), from, to, assumptions: [...FORECAST_ASSUMPTIONS] };
}

function forecastPlatform(control: PlatformControl, cohorts: PartCohort[], now: Date): PackageForecast['platforms'][0] {
  const { platform, daily_task_budget, task_count_today } = control;
  const excessOf = (tasks: number) => Math.max(0, tasks - (daily_task_budget ?? Infinity));
  const days = countDueTasks(cohorts, platform, now).map((tasks, index): PackageForecastDay => {
    const started = index === 0 ? task_count_today : 0;
    const due = tasks.package + tasks.other;
    return {
      business_day: addDays(businessDayOf(now), index),
      started_task_count: started,
      due_task_count: due,
      over_budget_count: excessOf(started + due),
      package_task_count: tasks.package,
      other_task_count: tasks.other,
      draft_added_count: tasks.added,
      draft_removed_count: tasks.removed,
      over_budget_count_with_draft: excessOf(started + due + tasks.added - tasks.removed),
    };
  });
  return {
    platform,
    daily_task_budget,
    over_budget_day_count: days.filter((day) => day.over_budget_count > 0).length,
    over_budget_day_count_with_draft: days.filter((day) => day.over_budget_count_with_draft > 0).length,
    days,
  };
}

type Part = 'package' | 'other' | 'added' | 'removed';

interface PartCohort extends Cohort {
  platform: Platform;
  part: Part;
}

/** The cohorts of `packageId` are kept apart from the others. */
function readCohorts(db: Queryable, now: Date, samples: boolean, packageId: string | null): Promise<PartCohort[]> {
  return db.query(sql`
    WITH live AS (
      SELECT platform, package_id, schedule_period, open_task_id IS NOT NULL AS is_started,
        CASE
          WHEN open_task_id IS NULL THEN leasable_at ELSE (SELECT scheduled_at FROM task WHERE task_id = open_task_id)
        END AS anchor
      FROM schedule_policy
      WHERE ${IS_SCHEDULED} AND is_sample = ${samples}
      -- Keeps the anchor from being looked up again for each use.
      OFFSET 0
    )
    SELECT platform, CASE WHEN package_id = ${packageId} THEN 'package' ELSE 'other' END AS part, ${COHORT_COLUMNS}
    FROM live
    WHERE anchor IS NOT NULL
    GROUP BY platform, part, ${cohortKey(now)}`);
}

async function readDraftCohorts(
  db: Queryable,
  now: Date,
  packageId: string,
  platforms: Platform[],
): Promise<PartCohort[]> {
  const fragments = { cohortColumns: COHORT_COLUMNS, cohortKey: cohortKey(now), heldAt: epochMs(sql`min(held_at)`) };
  const cohorts = await db.query<PartCohort & { is_resumed: boolean; held_at: number | null }>(
    draftCohortsSql({ packageId, platforms, now, ...fragments }),
  );
  return cohorts.map(({ is_resumed, held_at, ...cohort }) => {
    const held = { planned: cohort.anchor, period: cohort.schedule_period, hasRun: true, heldAt: held_at };
    return is_resumed ? { ...cohort, anchor: resumedRunAt(held, now.getTime()) } : cohort;
  });
}

/** The tasks of one platform, for each day from today on. */
function countDueTasks(cohorts: PartCohort[], platform: Platform, now: Date): Record<Part, number>[] {
  const days = Array.from({ length: FORECAST_DAYS }, () => ({ package: 0, other: 0, added: 0, removed: 0 }));
  const today = startOfDay(businessDayOf(now)).getTime();
  for (const cohort of cohorts.filter((each) => each.platform === platform)) {
    for (const start of startsOf(cohort, now.getTime(), today + FORECAST_DAYS * DAY)) {
      const day = days[Math.floor((start - today) / DAY)];
      if (day) day[cohort.part] += cohort.source_count;
    }
  }
  return days;
}

/** Reads from one snapshot, so that a task that starts meanwhile is not counted both as due and as started. */
export const inSnapshot = <Result>(db: Database, read: (db: Queryable) => Promise<Result>): Promise<Result> =>
  db.transaction(async (tx) => {
    await tx.runScript('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY');
    // The statements count many rows into few groups. Without statistics, which the embedded database never gathers,
    // the planner would sort the rows rather than hash them. Compiling would take longer than running.
    await tx.runScript('SET LOCAL enable_sort = off; SET LOCAL jit = off');
    return read(tx);
  });

type PackageState = Pick<PackageRow, 'status' | 'draft_revision'> & { is_sample: boolean };

export async function readPackageState(db: Queryable, packageId: string): Promise<PackageState> {
  const rows = await db.query<PackageState>(sql`
    SELECT status, draft_revision, is_sample FROM strategy_package
    WHERE package_id = ${packageId} AND deleted_at IS NULL`);
  return foundPackage(rows, packageId);
}
