import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DIMENSION_NAMES, EXPLORE_MEASURES } from '../../core/figures.ts';
import { comparedDays, periodsOf, periodsUntil } from '../../dashboard/src/lib/explore/periods.ts';
import { MOST_PIVOT_ROWS, pivotOf } from '../../dashboard/src/lib/explore/pivot.ts';
import { scopeOf } from '../../dashboard/src/lib/explore/scope.ts';
import { DEFAULT_VIEW, explorePath, parseView } from '../../dashboard/src/lib/explore/view.ts';
import { RANGE_PRESETS } from '../../dashboard/src/lib/range-presets.ts';

// A Tuesday.
const TODAY = '2026-03-10';
const days = (from, to) => ({ from, to });
const scope = (view) => scopeOf({ ...DEFAULT_VIEW, ...view }, TODAY);
const viewAt = (path) => parseView(new URL(path, 'http://localhost').searchParams);

describe('a view', () => {
  test('from any address comes back the same from its own address, and from JSON', () => {
    const names = ['range', 'from', 'to', 'compare', 'compare_from', 'compare_to', 'measure', 'measures', 'interval'];
    const name = fc.constantFrom(
      ...names,
      'tab',
      'order',
      'expanded',
      'rows',
      'subrows',
      'columns',
      ...DIMENSION_NAMES,
    );
    const words = ['none', 'all', 'day', 'pivot', 'fall', 'tiktok', 'query', TODAY, '2026-02-30', 'a&b=c #'];
    const value = fc.oneof(
      fc.constantFrom(...words),
      fc.constantFrom(...RANGE_PRESETS, ...EXPLORE_MEASURES, ...DIMENSION_NAMES),
      fc.string(),
    );
    const property = fc.property(fc.array(fc.tuple(name, value), { maxLength: 40, size: 'max' }), (pairs) => {
      const view = parseView(new URLSearchParams(pairs));
      expect(viewAt(explorePath(view))).toEqual(view);
      expect(JSON.parse(JSON.stringify(view))).toStrictEqual(view);
      expect(new Set(Object.values(view.pivot)).size).toBe(3);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('has a short address, and ignores what makes no sense in one', () => {
    const view = { range: days('2026-01-05', TODAY), compare: days('2025-01-05', '2025-03-10') };
    expect(viewAt(explorePath(view))).toEqual({ ...DEFAULT_VIEW, ...view });
    expect(explorePath({ filters: { platform: ['tiktok'] } })).toBe('/explore?platform=tiktok');
    expect(viewAt('/?from=2026-02-30&to=2026-03-01&measure=constructor&platform=x&package_id=%00')).toEqual(
      DEFAULT_VIEW,
    );
  });

  test.each([
    ['today', days(TODAY, TODAY), days('2026-03-09', '2026-03-09')],
    ['yesterday', days('2026-03-09', '2026-03-09'), days('2026-03-08', '2026-03-08')],
    ['last_14_days', days('2026-02-25', TODAY), days('2026-02-11', '2026-02-24')],
    ['this_week', days('2026-03-09', TODAY), days('2026-03-02', '2026-03-08')],
    ['last_week', days('2026-03-02', '2026-03-08'), days('2026-02-23', '2026-03-01')],
    ['this_month', days('2026-03-01', TODAY), days('2026-02-01', '2026-02-28')],
    ['last_month', days('2026-02-01', '2026-02-28'), days('2026-01-01', '2026-01-31')],
    ['this_quarter', days('2026-01-01', TODAY), days('2025-10-01', '2025-12-31')],
    ['last_quarter', days('2025-10-01', '2025-12-31'), days('2025-07-01', '2025-09-30')],
  ])('of %s has its days, and the period before', (preset, range, compare) => {
    expect(scope({ range: preset })).toMatchObject({ range, compare });
  });

  test('is compared with days up to today', () => {
    const compareOf = (compare) => scope({ range: 'last_week', compare }).compare;
    expect(compareOf(days('2026-03-04', '2026-03-20'))).toEqual(days('2026-03-04', TODAY));
    expect(compareOf(days('2026-03-11', '2026-03-11'))).toBeNull();
  });
});

test('periods stop at the present, and say which are not whole and what each is compared with', () => {
  const weekly = scope({ range: days('2026-02-26', '2026-03-20'), interval: 'week' });
  expect(periodsOf(weekly, 'week')).toEqual([
    { key: '2026-02-23', days: days('2026-02-26', '2026-03-01'), state: 'cut' },
    { key: '2026-03-02', days: days('2026-03-02', '2026-03-08'), state: 'whole' },
    { key: '2026-03-09', days: days('2026-03-09', TODAY), state: 'unfinished' },
  ]);
  expect(periodsOf(scope({ range: 'today' }), 'hour', '01').map(({ key, state }) => `${key} ${state}`)).toEqual([
    '2026-03-10T00:00:00+08:00 whole',
    '2026-03-10T01:00:00+08:00 unfinished',
  ]);

  const monthly = scope({ range: 'last_quarter', interval: 'month' });
  expect(periodsOf(monthly, 'month').map((period) => comparedDays(monthly, monthly.compare, period))).toEqual([
    days('2025-07-01', '2025-07-31'),
    days('2025-08-01', '2025-08-31'),
    days('2025-09-01', '2025-09-30'),
  ]);
});

describe('a pivot', () => {
  const range = days('2026-03-01', '2026-03-03');

  test('keeps days without runs, takes a rate from the sums, and makes a total unknown with one of its cells', () => {
    const rows = [
      { package_id: 'a', business_day: '2026-03-01', candidate_count: 10, ingested_count: 5, canonical_count: null },
      { package_id: 'a', business_day: '2026-03-03', candidate_count: 90, ingested_count: 9, canonical_count: 80 },
      { package_id: 'b', business_day: '2026-03-03', candidate_count: 10, ingested_count: 6, canonical_count: 7 },
    ];
    const figures = (measure) => {
      const { lines, total } = pivotOf(scope({ range, measure }), rows);
      return [...lines, total].map((line) => [...line.cells, line.total]);
    };
    expect(figures('ingest_rate')).toEqual([
      [undefined, undefined, 0.6, 0.6],
      [0.5, undefined, 0.1, 0.14],
      [0.5, undefined, 0.15, 20 / 110],
    ]);
    expect(figures('canonical_count')).toEqual([
      [undefined, undefined, 7, 7],
      [null, undefined, 80, null],
      [null, undefined, 87, null],
    ]);
  });

  test('sums the rows that it has no room for', () => {
    const rows = Array.from({ length: MOST_PIVOT_ROWS + 3 }, (_, index) => ({
      package_id: `p${index}`,
      business_day: range.from,
      ingested_count: index + 1,
    }));
    const { lines, total } = pivotOf(scope({ range }), rows);
    expect(lines.at(-1)).toMatchObject({ heading: { otherCount: 3 }, total: 1 + 2 + 3 });
    expect(lines.reduce((sum, line) => sum + line.total, 0)).toBe(total.total);
  });
});

test('the periods of a range that was cut end at that moment', () => {
  const statesBy = (interval) =>
    periodsUntil(days('2026-03-02', '2026-03-03'), '2026-03-03T01:07:00.000+08:00', interval).map(({ state }) => state);
  expect(statesBy('day')).toEqual(['whole', 'cut']);
  expect(statesBy('hour')).toEqual([...Array(25).fill('whole'), 'cut']);
});
