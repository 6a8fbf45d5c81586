import { findDraft } from '../../catalog/packages/versions.ts';
import { addDays, businessDayOf, toBusinessTime } from '../../core/business-day.ts';
import {
  FORECAST_ASSUMPTIONS,
  FORECAST_DAYS,
  type Forecast,
  type PackageForecast,
  type PackageForecastDay,
} from '../../core/contracts/forecast.ts';
import { sumOf } from '../../core/sum.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { sampleControl, type PlatformControl } from '../../scheduler/platform-control.ts';
import { loadPlatforms } from '../../scheduler/platform-store.ts';
import type { SchedulerContext } from '../../scheduler/schedule-lock.ts';
import { countDueTasks, readCohorts, readDraftCohorts, type Cohort } from './due-tasks.ts';
import { inSnapshot, readPackageState } from './snapshot.ts';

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

function forecastPlatform(control: PlatformControl, cohorts: Cohort[], now: Date): PackageForecast['platforms'][0] {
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
