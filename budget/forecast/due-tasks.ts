import { businessDayOf, startOfDay } from '../../core/business-day.ts';
import { DAY } from '../../core/clock.ts';
import { FORECAST_DAYS } from '../../core/contracts/forecast.ts';
import { nextRunAt } from '../../core/ladder.ts';
import type { Platform, SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const DUE = statement('postgres', 'budget/forecast-due');
const DRAFT = statement('postgres', 'budget/forecast-draft');

type Part = 'package' | 'other' | 'added' | 'removed';

/** Sources whose tasks fall on the same days. */
export interface Cohort {
  platform: Platform;
  part: Part;
  schedule_period: SchedulePeriod;
  /** When one of them is due, or was. */
  anchor: string;
  /** The task at the anchor is open, and has been charged to the budget. */
  is_started: boolean;
  source_count: number;
}

const startOfToday = (now: Date): Date => startOfDay(businessDayOf(now));

export const readCohorts = (db: Queryable, now: Date, samples: boolean, packageId: string | null): Promise<Cohort[]> =>
  db.query(DUE, [now, startOfToday(now), samples, packageId]);

export const readDraftCohorts = (db: Queryable, now: Date, packageId: string, enabled: Platform[]): Promise<Cohort[]> =>
  db.query(DRAFT, [now, startOfToday(now), packageId, enabled]);

/** The tasks of one platform, for each day from today on. */
export function countDueTasks(cohorts: Cohort[], platform: Platform, now: Date): Record<Part, number>[] {
  const days = Array.from({ length: FORECAST_DAYS }, () => ({ package: 0, other: 0, added: 0, removed: 0 }));
  const today = startOfToday(now).getTime();
  for (const cohort of cohorts.filter((each) => each.platform === platform)) {
    for (const start of startsOf(cohort, now.getTime())) {
      const day = days[Math.floor((start - today) / DAY)];
      if (!day) break;
      day[cohort.part] += cohort.source_count;
    }
  }
  return days;
}

function* startsOf({ anchor, schedule_period, is_started }: Cohort, now: number): Generator<number> {
  const scheduledAt = Date.parse(anchor);
  let start = is_started ? nextRunAt(scheduledAt, schedule_period, now) : Math.max(scheduledAt, now);
  while (start !== null) {
    yield start;
    start = nextRunAt(scheduledAt, schedule_period, start);
  }
}
