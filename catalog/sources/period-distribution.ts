import type { PeriodDistribution } from '../../core/contracts/sources.ts';
import { rate } from '../../core/report/funnel.ts';
import { sumOf } from '../../core/sum.ts';
import { SCHEDULE_PERIODS, type SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { requirePackage } from '../packages/require-package.ts';

const COUNT_PERIODS = statement('postgres', 'catalog/count-periods');

interface PeriodCount {
  schedule_period: SchedulePeriod | null;
  query_count: number;
  account_count: number;
}

export async function periodDistribution(db: Queryable, packageId: string): Promise<PeriodDistribution> {
  await requirePackage(db, packageId);
  const rows = await db.query<PeriodCount>(COUNT_PERIODS, [packageId]);
  const total = sumOf(rows, (row) => row.query_count + row.account_count);
  const shareOf = (period: SchedulePeriod | null) => {
    const { query_count = 0, account_count = 0 } = rows.find((row) => row.schedule_period === period) ?? {};
    const source_count = query_count + account_count;
    return { source_count, query_count, account_count, share: rate(source_count, total) };
  };
  return {
    source_count: total,
    periods: SCHEDULE_PERIODS.map((schedule_period) => ({ schedule_period, ...shareOf(schedule_period) })),
    paused: shareOf(null),
  };
}
