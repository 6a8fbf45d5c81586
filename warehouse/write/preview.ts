import { isDeepStrictEqual } from 'node:util';
import type { BusinessDay } from '../../core/business-day.ts';
import type { BackfillPreview } from '../../core/contracts/backfills.ts';
import { newId } from '../../core/ids.ts';
import { sumOf } from '../../core/sum.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { asLeader, type FoldContext } from './fold.ts';
import { NO_MEASURES, SUM_OF_MEASURES, toCounts, type Measures } from '../model.ts';
import { readState } from './state.ts';

const SWAP_STEPS = ['1-choose-reports', '2-note-replaced-reports'].map((name) =>
  statement('clickhouse', `preview/${name}`),
);
const COUNT_CHANGES = statement('clickhouse', 'preview/count-changes');
const PRIMARY_CHANGES = statement('clickhouse', 'preview/primary-changes');
const COUNT_REPORTS = statement('clickhouse', 'preview/count-reports');
const HELD_BY_REASON = `
  SELECT queue, reason_code, count() AS count, min(run_id) AS first_run_id, argMin(detail, run_id) AS first_detail
  FROM preview_report
  WHERE preview_id = {preview: String} AND queue != ''
  GROUP BY queue, reason_code
  ORDER BY count DESC, reason_code`;
const DAYS_NOW = `
  SELECT package_id, business_day, ${SUM_OF_MEASURES}
  FROM rollup_daily FINAL
  WHERE package_id IN {keys: Array(String)} AND business_day BETWEEN {first: Date} AND {last: Date}
  GROUP BY package_id, business_day`;

interface Day {
  package_id: string;
  business_day: BusinessDay;
}
type DayChange = Day & Partial<Measures>;
type Outcome = Pick<BackfillPreview, 'reports' | 'held' | 'days'>;

const keyOf = ({ business_day, package_id }: Day) => `${business_day} ${package_id}`;

/** What storing and folding a dry run's staged reports would do. */
export async function comparePreview(context: FoldContext, preview: string): Promise<Outcome> {
  const { db, clickhouse } = context;
  const ids = { preview, comparison: newId('cmp') };
  // As the leader, so that no fold moves the figures between these reads.
  const changed = await asLeader(context, async () => {
    for (const step of SWAP_STEPS) await clickhouse.command(step, ids);
    const ofCounts = await clickhouse.query<DayChange>(COUNT_CHANGES, ids);
    const ofPrimaries = await clickhouse.query<DayChange>(PRIMARY_CHANGES, ids);
    return applyChanges(clickhouse, [...ofCounts, ...ofPrimaries]);
  });

  const counted = onlyRow(await clickhouse.query<Omit<Outcome['reports'], 'held'>>(COUNT_REPORTS, ids));
  const held = await clickhouse.query<Outcome['held'][number]>(HELD_BY_REASON, ids);
  const { sealed_through } = await readState(db);
  const packages = await db.query<{ package_id: string; name: string }>(
    'SELECT package_id, name FROM strategy_package WHERE package_id = ANY($1::text[])',
    [packagesOf(changed)],
  );
  const names = new Map(packages.map(({ package_id, name }) => [package_id, name]));
  return {
    reports: { ...counted, held: sumOf(held, ({ count }) => count) },
    held,
    days: changed.map((day) => ({
      ...day,
      package_name: names.get(day.package_id) ?? null,
      is_sealed: sealed_through !== null && day.business_day <= sealed_through,
    })),
  };
}

const packagesOf = (days: Day[]) => [...new Set(days.map((day) => day.package_id))];

/** The days whose figures differ once the changes are added to them, oldest first. */
async function applyChanges(clickhouse: ClickHouse, changes: DayChange[]) {
  if (changes.length === 0) return [];
  changes.sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  const rows = await clickhouse.query<Day & Measures>(DAYS_NOW, {
    keys: packagesOf(changes),
    first: changes[0]?.business_day,
    last: changes.at(-1)?.business_day,
  });
  const now = new Map(rows.map((row) => [keyOf(row), row]));
  const then = new Map<string, Day & Measures>();
  for (const change of changes) {
    const { package_id, business_day } = change;
    const key = keyOf(change);
    const sums = then.get(key) ?? { package_id, business_day, ...NO_MEASURES, ...now.get(key) };
    for (const name of Object.keys(NO_MEASURES) as (keyof Measures)[]) sums[name] += change[name] ?? 0;
    then.set(key, sums);
  }
  return [...then]
    .map(([key, sums]) => ({
      package_id: sums.package_id,
      business_day: sums.business_day,
      before: toCounts(now.get(key) ?? NO_MEASURES),
      after: toCounts(sums),
    }))
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
}
