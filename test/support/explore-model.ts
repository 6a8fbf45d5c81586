// What Explore must answer, worked out run by run from the model of the figures. It shares no code with the product.
import { businessDayOf, modelOf } from './figures-model.ts';

const DAY = 86_400_000;
const TIMES = ['business_day', 'week', 'month', 'hour'];

const startOf = (day) => Date.parse(`${day}T00:00:00+08:00`);
const onSingaporeClock = (time) => new Date(time + 8 * 3_600_000);
const monthsSinceZero = (day) => day.slice(0, 4) * 12 + (day.slice(5, 7) - 1);
const monthOf = (months) => `${Math.floor(months / 12)}-${String((months % 12) + 1).padStart(2, '0')}`;

const runsByWorld = new WeakMap();

/** Each counting run, with its counts and what its source is. */
function runsOf(world) {
  if (!runsByWorld.has(world)) {
    const byRevision = world.reports.toSorted((a, b) => a.revision - b.revision);
    const latest = new Map(byRevision.map((report) => [report.run_id, report]));
    const runs = modelOf(world.reports).runs.map((run) => ({
      ...world.sources.find((source) => source.source_id === run.source_id),
      ...run,
      start: Date.parse(latest.get(run.run_id).started_at),
      run_count: 1,
      failed_run_count: latest.get(run.run_id).status === 'failed' ? 1 : 0,
    }));
    runsByWorld.set(world, runs);
  }
  return runsByWorld.get(world);
}

/** The runs of `days`, each dated as if those days began when `range` does. */
function placed(runs, days, range) {
  const isByMonths = [days, range].every(({ from }) => from.endsWith('-01'));
  return runs
    .filter((run) => days.from <= run.business_day && run.business_day <= days.to)
    .map((run) => {
      const start = run.start - startOf(days.from) + startOf(range.from);
      const business_day = businessDayOf(start);
      const month = isByMonths
        ? monthsSinceZero(run.business_day) - monthsSinceZero(days.from) + monthsSinceZero(range.from)
        : monthsSinceZero(business_day);
      const week = businessDayOf(start - ((onSingaporeClock(start).getUTCDay() + 6) % 7) * DAY);
      const hour = onSingaporeClock(start).toISOString().slice(11, 13);
      return { ...run, start, business_day, week, month: monthOf(month), hour };
    });
}

function figure(runs, name) {
  if (name === 'ingest_rate') {
    const fetched = figure(runs, 'candidate_count');
    return fetched === 0 ? null : figure(runs, 'ingested_count') / fetched;
  }
  return runs.some((run) => run[name] === null) ? null : runs.reduce((total, run) => total + run[name], 0);
}

/** Null is last in either direction. */
function inOrder(a, b, direction = 'asc') {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  return a < b === (direction === 'asc') ? -1 : 1;
}

/** `world` has the `reports` that were sent, their `sources`, the ids of the `deletedPackages`, and `now`. */
export function exploreOf(world, query) {
  const { measures, dimensions = [], filters = {}, compare, limit = Infinity } = query;
  const isAllowed = (run) =>
    Object.entries(filters).every(([name, values]) => values.includes(run[name])) &&
    (filters.package_id || filters.source_id || !world.deletedPackages.includes(run.package_id));
  const today = businessDayOf(world.now);
  const hasEnded = (run) => run.start <= world.now || today < query.from || query.to < today;
  const earlier = compare ? placed(runsOf(world), compare, query).filter(hasEnded) : [];
  const nowInRange =
    compare?.from <= today && today <= compare?.to && world.now - startOf(compare.from) + startOf(query.from);
  const own = placed(runsOf(world), query, query).filter((run) => !nowInRange || run.start <= nowInRange);
  const runs = [...own, ...earlier.map((run) => ({ ...run, isPrevious: true }))].filter(isAllowed);

  const groups = new Map();
  for (const run of runs) {
    const key = JSON.stringify(dimensions.map((name) => run[name]));
    groups.set(key, [...(groups.get(key) ?? []), run]);
  }
  const sidesOf = (group) => [group.filter((run) => !run.isPrevious), group.filter((run) => run.isPrevious)];
  const named = (names, valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));
  function figuresOf(group) {
    const [current, previous] = sidesOf(group).map((side) => named(measures, (name) => figure(side, name)));
    return compare ? { ...current, previous } : current;
  }

  const isTimeSeries = dimensions.every((name) => TIMES.includes(name));
  const { by, direction = 'desc', of = 'value' } = query.sort ?? { by: isTimeSeries ? undefined : measures[0] };
  function keysOf(group) {
    const rest = dimensions.map((name) => [group[0][name], 'asc']);
    if (!by) return rest;
    if (dimensions.includes(by)) return [[group[0][by], direction], ...rest];
    const [value, previous] = sidesOf(group).map((side) => figure(side, by));
    const change = value === null || previous === null ? null : value - previous;
    return [[{ value, change, change_size: change && Math.abs(change) }[of], direction], [previous, 'desc'], ...rest];
  }
  const sorted = [...groups.values()]
    .map((group) => ({ group, keys: keysOf(group) }))
    .sort((a, b) => a.keys.map(([key, way], at) => inOrder(key, b.keys[at][0], way)).find(Boolean) ?? 0)
    .map(({ group }) => group);

  const rows = sorted
    .slice(0, limit)
    .map((group) => ({ ...named(dimensions, (name) => group[0][name]), ...figuresOf(group) }));
  const cut = sorted.slice(limit).flat();
  if (cut.length > 0) rows.push({ ...named(dimensions, () => null), ...figuresOf(cut), is_other: true });
  return { rows, total: figuresOf(runs), row_count: groups.size };
}
