// What does the ladder buy, and how well does the what-if predict? Every figure is simulated, and the same on each run.
// Usage: tsx bench/simulated-year.ts [sources of each shape]
import { modelThresholds } from '../budget/what-if/model.ts';
import { LOOK_BACK_DAYS } from '../budget/what-if/try-thresholds.ts';
import { DAY } from '../core/clock.ts';
import { judgeYield, stepPeriod } from '../core/ladder.ts';
import { DEFAULT_RULES } from '../core/package-rules.ts';
import { LADDER } from '../core/vocabulary.ts';
import { crawlerOf, createSources, SHAPES, YEAR } from './support/simulated-sources.ts';

const [PER_SHAPE = 100] = process.argv.slice(2).map(Number);
const POPULATIONS = [
  { name: 'Unlike sources', leastPerDay: 0.05, mostPerDay: 50 },
  { name: 'Like sources', leastPerDay: 1, mostPerDay: 4 },
];
const LIMIT = DEFAULT_RULES.listing_limit;
const FIRST_PERIOD = 7;
const SLOWEST = LADDER.at(-1);
const FILL_AIMED_AT = 0.8;
// Under these, many listings that are cut at the limit are full, so the records hide part of the supply.
const STARVING = { low_yield_threshold: 40, high_yield_threshold: 90 };
const TRIED = [
  [5, 20],
  [1, 5],
  [2, 10],
  [5, 10],
  [10, 40],
  [20, 60],
  [40, 90],
];

const sum = (items, read) => items.reduce((total, item) => total + read(item), 0);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const errorOf = (predicted, real) => `${predicted >= real ? '+' : ''}${percent(predicted / real - 1)}`;
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
function printHead(title, ...cells) {
  console.log(`\n${title}\n`);
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}

// A schedule gives the days until the next run, from the run just made.
const fixed = (days) => () => days;
const ladder = (thresholdsAt) => (run) => stepPeriod(run.period, judgeYield(run.passed, thresholdsAt(run.at)));
/** Waits as many whole days as it can without expecting more than a first listing holds, within the ladder's ends. */
function knowing({ at }, { rates }) {
  let days = 1;
  for (let expected = rates[at]; days < SLOWEST; days++) {
    expected += rates[at + days] ?? 0;
    if (expected > FILL_AIMED_AT * LIMIT) break;
  }
  return days;
}

function crawlYear(source, schedule, catchesUp = true) {
  const crawl = crawlerOf(source, LIMIT, { catchesUp });
  const runs = [];
  for (let at = source.startsAt, period = FIRST_PERIOD; at < YEAR; at += period) {
    const run = { ...crawl(at), period };
    period = run.nextPeriod = schedule(run, source);
    runs.push(run);
  }
  return { source, runs, closing: crawl(YEAR) };
}

/** The backlog is left out, and a free last listing keeps a slow schedule from being charged with what only waits. */
function score(crawls) {
  const finds = crawls.flatMap(({ runs, closing }) => [...runs.slice(1), closing]);
  const found = sum(finds, (run) => run.passed);
  const supplied = sum(crawls, ({ source }) => sum(source.uploads, ({ at, passes }) => passes && at > source.startsAt));
  const wait = sum(finds, (run) => run.daysWaited) / found;
  const pages = sum(crawls, ({ runs }) => sum(runs, (run) => run.pages));
  return [sum(crawls, ({ runs }) => runs.length), pages, found, percent(found / supplied), wait.toFixed(1)];
}

function periodOfEqualCost(sources, tasks) {
  let [short, long] = [1, SLOWEST];
  while (long - short > 1e-4) {
    const days = (short + long) / 2;
    if (sum(sources, ({ startsAt }) => Math.ceil((YEAR - startsAt) / days)) > tasks) short = days;
    else long = days;
  }
  return long;
}

function compareSchedules(title, sources) {
  const crawlAll = (schedule, catchesUp) => sources.map((source) => crawlYear(source, schedule, catchesUp));
  const laddered = crawlAll(ladder(() => DEFAULT_RULES));
  const days = periodOfEqualCost(sources, score(laddered)[0]);
  const schedules = {
    Daily: crawlAll(fixed(1)),
    [`Every ${days.toFixed(2)} days`]: crawlAll(fixed(days)),
    Ladder: laddered,
    [`Ladder, cut at ${LIMIT}`]: crawlAll(
      ladder(() => DEFAULT_RULES),
      false,
    ),
    'True rates known': crawlAll(knowing),
  };
  printHead(title, 'Supply', 'Schedule', 'Tasks', 'Listing pages', 'Videos found', 'Of the supply', 'Mean wait, days');
  for (const shape of [...SHAPES, 'all']) {
    for (const [name, crawls] of Object.entries(schedules)) {
      printRow(shape, name, ...score(crawls.filter(({ source }) => shape === 'all' || source.shape === shape)));
    }
  }
}

/** Only what the warehouse would hold: no rates, and no upload times. */
function historyOf({ source, runs }, from, catchesUp) {
  const previous = runs.findLast(({ at }) => at < from && at >= from - LOOK_BACK_DAYS);
  return {
    sourceId: source.seed,
    runs: runs
      .filter(({ at }) => at >= from)
      .map(({ at, period, listed, rejected, passed }) => ({
        ...{ at: at * DAY, hasSucceeded: true, period },
        ...{ listed, rejected, passed, ingested: passed },
      })),
    previousRunAt: previous ? previous.at * DAY : null,
    finalPeriod: runs.at(-1).nextPeriod,
    isAccount: catchesUp,
    isLocked: false,
    hasPassCounts: true,
  };
}

function checkWhatIf(title, sources, present, days, catchesUp) {
  const recorded = sources.map((source) =>
    crawlYear(
      source,
      ladder(() => present),
      catchesUp,
    ),
  );
  const from = YEAR - days;
  const histories = recorded.map((crawl) => historyOf(crawl, from, catchesUp));
  const heads = ['Rerun tasks', 'Predicted', 'Error', 'Rerun videos', 'Predicted', 'Error', 'Periods off'];
  printHead(title, 'Thresholds', ...heads);
  for (const [low, high] of TRIED) {
    const tried = { low_yield_threshold: low, high_yield_threshold: high };
    const question = { present, tried, listingLimit: LIMIT, endsAt: YEAR * DAY };
    const { task_count, video_count, periods } = modelThresholds(histories, question).tried;

    const changed = ladder((at) => (at < from ? present : tried));
    const reruns = recorded.map(({ source }) => crawlYear(source, changed, catchesUp).runs);
    const inRange = reruns.flat().filter(({ at }) => at >= from);
    const videos = sum(inRange, (run) => run.passed);
    const endingOn = (period) => sum(reruns, (runs) => runs.at(-1).nextPeriod === period);
    // The share of sources that would have to move for the two distributions to be the same.
    const moved = sum(periods, (row) => Math.abs(row.source_count - endingOn(row.schedule_period))) / 2;
    printRow(
      `${low}, ${high}`,
      ...[inRange.length, task_count, errorOf(task_count, inRange.length)],
      ...[videos, video_count, errorOf(video_count, videos)],
      percent(moved / reruns.length),
    );
  }
}

for (const population of POPULATIONS) {
  const { name, leastPerDay, mostPerDay } = population;
  const sources = createSources(population, PER_SHAPE);
  const about = `${sources.length} simulated, ${leastPerDay} to ${mostPerDay} videos a day`;
  compareSchedules(`${name} (${about}): a year`, sources);
  for (const [present, days, catchesUp] of [
    [DEFAULT_RULES, 30, true],
    [DEFAULT_RULES, 92, true],
    [STARVING, 92, true],
    [DEFAULT_RULES, 92, false],
    [STARVING, 92, false],
  ]) {
    const recordedUnder = `${present.low_yield_threshold}, ${present.high_yield_threshold}`;
    checkWhatIf(
      `${name}: the what-if on the last ${days} days, recorded under ${recordedUnder}${catchesUp ? '' : `, cut at ${LIMIT}`}`,
      sources,
      present,
      days,
      catchesUp,
    );
  }
}
