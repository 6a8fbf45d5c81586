import { daysOf, startOfDay } from '../../../core/business-day.ts';
import type { Overview } from '../../../core/contracts/figures.ts';
import { onlyRow } from '../../../infra/postgres/database.ts';
import { statement } from '../../../infra/sql-files.ts';
import { readFailure } from '../../maintenance/job-failures.ts';
import { refreshMirrorsBriefly } from '../../write/mirror.ts';
import { INTAKE, lastSevenDays, toRecentFigures, toWeek } from '../recent-figures.ts';
import { readState } from '../../write/state.ts';
import type { ReadContext } from '../subject.ts';
import { sumRollup } from '../sum-rollup.ts';

type CoreFigures = Pick<
  Overview,
  | 'running_package_count'
  | 'needs_attention_count'
  | 'active_query_count'
  | 'active_account_count'
  | 'period_changed_count_7d'
  | 'has_sample_data'
  | 'worker_last_seen_at'
>;

const CORE_FIGURES = statement('postgres', 'warehouse/core-figures');

export async function readOverview(context: ReadContext): Promise<Overview> {
  const { db, clickhouse } = context;
  await refreshMirrorsBriefly(context);
  const range = lastSevenDays(context);
  const { folded_at, rebuild } = await readState(db);
  const [core, days, library] = await Promise.all([
    db.query<CoreFigures>(CORE_FIGURES, [startOfDay(range.from)]),
    sumRollup(clickhouse, { sums: INTAKE, range, by: ['business_day'], withoutDeletedPackages: true }),
    sumRollup(clickhouse, { sums: ['library_count'] }),
  ]);
  const week = toWeek(daysOf(range), days);
  return {
    business_day: range.to,
    ...onlyRow(core),
    ...toRecentFigures(week),
    ingested_count_today: week.ingested_count.at(-1) ?? 0,
    library_total: onlyRow(library).library_count,
    is_rebuilding: rebuild !== null,
    is_rebuild_failing: rebuild !== null && (await readFailure(db, 'rebuild')) !== null,
    updated_at: folded_at,
  };
}
