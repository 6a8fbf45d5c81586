import { requirePackage } from '../../../catalog/packages/require-package.ts';
import { businessDayOf, countDays, daysOf, toBusinessTime, type BusinessDay } from '../../../core/business-day.ts';
import type { Trend, TrendQuery } from '../../../core/contracts/figures.ts';
import { AppError } from '../../../core/errors.ts';
import { groupBy } from '../../../core/group-by.ts';
import { resolveDayRange } from '../day-range.ts';
import { refreshMirrorsBriefly } from '../../write/mirror.ts';
import { INTAKE } from '../recent-figures.ts';
import { oneOrAll, sumRollup } from '../sum-rollup.ts';
import type { ReadContext } from '../subject.ts';

const DIMENSION_OF = { package: 'package_id', category: 'category_l1', platform: 'platform' } as const;
const MOST_DAYS = 366;
const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));

const startOfHour = (day: BusinessDay, hour: string) => `${day}T${hour}:00:00.000+08:00`;

/** One series for each package, category or platform that fetched anything. */
export async function readTrend(context: ReadContext, query: TrendQuery): Promise<Trend> {
  const { db, clickhouse, clock } = context;
  if (query.package_id) await requirePackage(db, query.package_id);
  const days = resolveDayRange(clock, query);
  if (countDays(days) > MOST_DAYS)
    throw new AppError('invalid', 'INVALID_RANGE', `A trend covers at most ${MOST_DAYS} days.`);
  await refreshMirrorsBriefly(context);

  const isHourly = query.interval === 'hour';
  const [dimension, step] = [DIMENSION_OF[query.by], isHourly ? ('hour' as const) : ('business_day' as const)];
  const range = isHourly ? { from: days.to, to: days.to } : days;
  const rows = await sumRollup(clickhouse, {
    sums: INTAKE,
    range,
    where: { package_id: oneOrAll(query.package_id) },
    by: [dimension, step],
    withoutDeletedPackages: true,
  });
  const rowsByKey = groupBy(
    rows.filter((row) => row.candidate_count > 0),
    (row) => row[dimension],
  );
  const keys = [...rowsByKey.keys()].sort();
  const packages = await db.query<{ package_id: string; label: string; is_sample: boolean }>(
    'SELECT package_id, name AS label, is_sample FROM strategy_package WHERE package_id = ANY($1::text[])',
    [query.by === 'package' ? keys : []],
  );
  const packageOf = new Map(packages.map((item) => [item.package_id, item]));

  const steps = isHourly ? HOURS : daysOf(range);
  const periods = isHourly ? HOURS.map((hour) => startOfHour(range.to, hour)) : steps;
  const today = businessDayOf(clock.now());
  const current = isHourly ? startOfHour(today, toBusinessTime(clock.now()).slice(11, 13)) : today;
  const series = keys.map((key) => {
    const { label = key, is_sample = false } = packageOf.get(key) ?? {};
    const byStep = new Map(rowsByKey.get(key)?.map((row) => [row[step], row]));
    const valuesOf = (measure: 'candidate_count' | 'ingested_count') =>
      steps.map((at) => byStep.get(at)?.[measure] ?? 0);
    return {
      key,
      label,
      is_sample,
      candidate_count: valuesOf('candidate_count'),
      ingested_count: valuesOf('ingested_count'),
    };
  });
  return { periods, current_period: periods.includes(current) ? current : null, series };
}
