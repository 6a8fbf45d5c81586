import fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { addDays, businessDayOf, startOfDay } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { PLATFORMS, SCHEDULE_PERIODS } from '../../core/vocabulary.ts';
import { applyReports } from '../../scheduler/apply-reports.ts';
import { draftPackage, publishedPackage } from '../support/packages.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const { lease, yielding, failure, record, removeAllSources } = schedulingOf(service);

const MID_YIELD = 10;
const now = () => clock.now().getTime();
const today = () => businessDayOf(now());
const tomorrow = () => startOfDay(addDays(today(), 1)).getTime();
const sum = (values) => values.reduce((total, value) => total + value, 0);
const sql = (text, ...parameters) => service.context.db.query({ text, values: parameters });
const publish = (pack) => service.ok('POST', `${pack.path}/publish`, { confirm: true });
const patch = (source, body) => service.ok('PATCH', `/queries/${source.source_id}`, body);
const setBudget = (platform, daily_task_budget) => service.ok('PATCH', `/platforms/${platform}`, { daily_task_budget });
const categories = { category_l1: 'a', category_l2: 'b', category_l3: 'c' };
const addQuery = (pack, query_text, schedule_period, platform = 'youtube') =>
  service.ok('POST', `${pack.path}/queries`, { query_text, schedule_period, platform, ...categories });

// Straight to the scheduler's reader: through the log, the warehouse would fold all these days as well.
const answer = (reports) =>
  applyReports(
    service.context,
    reports.map((report) => record(report)),
  );

async function work(yieldOf = () => MID_YIELD) {
  const tasks = await lease();
  await answer(tasks.map((task) => yielding(task, yieldOf(task))));
  return tasks;
}

function add(counts, key, count = 1) {
  if (count !== 0) counts[key] = (counts[key] ?? 0) + count;
}

/** As `{ 'youtube 2026-03-10': 2 }`, without zeros. */
function tabulate(forecast, valueOf) {
  const counts = {};
  for (const { platform, days } of forecast.platforms) {
    for (const day of days) add(counts, `${platform} ${day.business_day}`, valueOf(day));
  }
  return counts;
}
const withDraft = (day) => day.package_task_count + day.draft_added_count - day.draft_removed_count;

/** Walks through every slot of every source. */
async function bruteForce(isWanted) {
  const sources = await sql(
    'SELECT p.*, t.scheduled_at FROM schedule_policy p LEFT JOIN task t ON t.task_id = p.open_task_id',
  );
  const end = tomorrow() + 29 * DAY;
  const counts = {};
  for (const source of sources.filter(isWanted)) {
    if (!source.enabled || !['pending', 'active'].includes(source.status)) continue;
    const first = Date.parse(source.scheduled_at ?? source.next_run_at);
    const starts = source.open_task_id ? [] : [Math.max(first, now())];
    const step = source.schedule_period * DAY || Infinity;
    for (let slot = first + step; slot < end; slot += step) if (slot > now()) starts.push(slot);
    for (const start of starts) if (start < end) add(counts, `${source.platform} ${businessDayOf(start)}`);
  }
  return counts;
}

beforeEach(async () => {
  await removeAllSources();
  for (const platform of PLATFORMS) await setBudget(platform, null);
  clock.set(tomorrow() + 12 * HOUR);
});

test('the scheduler leases exactly what was forecast, with what the draft adds and takes away', async () => {
  const queries = [1, 3, 5, 7, 14, 30, 3].map((period, index) => ({ text: `query ${index}`, period }));
  const pack = await publishedPackage(service, { queries: [...queries, { text: 'off', platform: 'tiktok' }] });
  await publishedPackage(service, { queries: [{ text: 'other', period: 3 }] });
  await work();
  // Three hours before the slots of the short periods, which are overdue.
  clock.advance(4 * DAY - 3 * HOUR);
  await addQuery(pack, 'new', 5);
  await addQuery(pack, 'once', 0, 'instagram');
  await patch(pack.sources[3], { query_text: 'reworded' });
  await patch(pack.sources[6], { status: 'paused' });
  await service.ok('PATCH', pack.path, { enabled_platforms: ['youtube', 'instagram'] });

  const forecast = await service.get(`${pack.path}/forecast`);
  expect(forecast).toMatchObject({ from: today(), to: addDays(today(), 29) });
  // Added: 6 of the new Query, 5 of the reworded one, 1 one-off. Removed: 4 of the old wording, 4 on TikTok.
  expect(forecast.draft).toMatchObject({ added_task_count: 12, removed_task_count: 8 });
  await publish(pack);

  const leased = { own: {}, other: {} };
  for (let day = 0; day < 30; day++) {
    for (const hour of day === 0 ? [9, 13] : [13]) {
      clock.set(startOfDay(addDays(forecast.from, day)).getTime() + hour * HOUR);
      for (const task of await work()) {
        add(task.package_id === pack.id ? leased.own : leased.other, `${task.platform} ${today()}`);
      }
    }
  }
  expect(leased.own).toEqual(tabulate(forecast, withDraft));
  expect(leased.other).toEqual(tabulate(forecast, (day) => day.other_task_count));
});

test('packages share a budget, of which today has less left, and samples stay apart', async () => {
  const daily = (...texts) => ({ queries: texts.map((text) => ({ text, period: 1 })) });
  await publishedPackage(service, daily('a', 'b'));
  await work();
  await publishedPackage(service, { queries: [{ text: 'weekly', period: 7 }] });
  const sample = await publishedPackage(service, daily('c', 'd', 'e'));
  for (const table of ['strategy_package', 'schedule_policy']) {
    await sql(`UPDATE ${table} SET is_sample = true WHERE package_id = $1`, sample.id);
  }
  const unpublished = await draftPackage(service);
  await addQuery(unpublished, 'f', 14);
  await setBudget('youtube', 2);
  const youtubeOf = async (path) => (await service.get(path)).platforms.find((row) => row.platform === 'youtube');

  const all = await youtubeOf('/platforms/forecast');
  expect(all).toMatchObject({ daily_task_budget: 2, over_budget_day_count: 5 });
  expect(all.days.slice(0, 2)).toEqual([
    { business_day: today(), started_task_count: 2, due_task_count: 1, over_budget_count: 1 },
    { business_day: addDays(today(), 1), started_task_count: 0, due_task_count: 2, over_budget_count: 0 },
  ]);
  expect((await youtubeOf(`${unpublished.path}/forecast`)).days[14]).toMatchObject({
    package_task_count: 0,
    other_task_count: 3,
    draft_added_count: 1,
    over_budget_count: 1,
    over_budget_count_with_draft: 2,
  });
  const ofSample = await youtubeOf(`${sample.path}/forecast`);
  expect(ofSample).toMatchObject({ daily_task_budget: null, over_budget_day_count: 0 });
  expect(ofSample.days[0]).toMatchObject({ started_task_count: 0, package_task_count: 3, other_task_count: 0 });
});

test("savings keep the ladder apart from the operator's periods and from an outage", async () => {
  const queries = [1, 3, 0].map((period) => ({ text: `period ${period}`, period }));
  const pack = await publishedPackage(service, { queries });
  const from = today();
  // The daily Query drops to 3 days with its first run. Then 6 days of work, and 3 without a worker.
  for (let day = 0; day < 9; day++) {
    if (day < 6) await work((task) => (day === 0 && task.query_text === 'period 1' ? 0 : MID_YIELD));
    clock.advance(DAY);
  }
  const expected = {
    to: addDays(from, 8),
    measured: { daily_task_count: 18, task_count: 4, difference: 14 },
    estimated: { saved_by_ladder: 4, saved_by_set_periods: 4, lost_to_outages: 6, other: 0 },
  };
  expect(await service.get(`${pack.path}/savings`)).toMatchObject(expected);
  await work();
  expect(await service.get(`${pack.path}/savings?to=2100-01-01`)).toMatchObject(expected);
  expect((await service.get(`${pack.path}/savings?platform=tiktok`)).measured.daily_task_count).toBe(0);

  for (const range of [`from=${today()}`, 'from=2020-01-01', `from=${from}&to=2020-01-01`]) {
    const { status, body } = await service.call('GET', `${pack.path}/savings?${range}`);
    expect([status, body.error.code]).toEqual([400, 'INVALID_RANGE']);
  }
  for (const route of ['savings', 'forecast']) {
    expect((await service.call('GET', `/strategy-packages/unknown/${route}`)).status).toBe(404);
  }
});

test('forecast and savings equal a brute-force count through a random history', async () => {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 2, numRuns: 2000 });
  const pick = (choices) => choices[numbers.pop() % choices.length];
  const randomQueries = (length) =>
    Array.from({ length }, (_, i) => ({ text: `q${i}`, period: pick(SCHEDULE_PERIODS), platform: pick(PLATFORMS) }));
  const pack = await publishedPackage(service, { queries: randomQueries(24) });
  await publishedPackage(service, { queries: randomQueries(4) });
  const isOwn = (row) => row.package_id === pack.id;
  const ownSources = () =>
    sql("SELECT * FROM schedule_policy WHERE package_id = $1 AND status <> 'deleted' ORDER BY source_id", pack.id);

  // The diary that savings must work out again from the records, kept as things happen.
  const setPeriods = new Map();
  const diary = [];
  let started = [];
  async function closeDay() {
    const running = (await ownSources()).filter(
      (row) => row.enabled && ['pending', 'active'].includes(row.status) && row.schedule_period > 0,
    );
    const isStalled = ({ platform }) =>
      !started.some((task) => task.platform === platform) &&
      running.some((row) => row.platform === platform && !row.open_task_id && Date.parse(row.leasable_at) < tomorrow());
    const sources = running.map((row) => ({ ...row, set: setPeriods.get(row.source_id), stalled: isStalled(row) }));
    diary.push({ business_day: today(), sources, task_count: started.length });
    started = [];
  }

  const changes = [
    (source) => patch(source, { status: source.status === 'paused' ? 'active' : 'paused' }),
    (source) => patch(source, { status: source.status === 'paused' ? 'active' : 'paused', catch_up: true }),
    async (source) => {
      const schedule_period = pick(SCHEDULE_PERIODS);
      await patch(source, { schedule_period });
      if (schedule_period !== source.schedule_period) setPeriods.set(source.source_id, schedule_period);
    },
    (source) => patch(source, { query_text: `reworded ${numbers.pop()}`, platform: pick(PLATFORMS) }),
    (source) => service.ok('DELETE', `/queries/${source.source_id}?confirm=true`),
    () => addQuery(pack, `added ${numbers.pop()}`, pick(SCHEDULE_PERIODS), pick(PLATFORMS)),
    () => service.ok('PATCH', pack.path, { enabled_platforms: pick([PLATFORMS, PLATFORMS.slice(1), ['youtube']]) }),
  ];
  const drafts = [];
  for (let step = 0; step < 24; step++) {
    const before = await ownSources();
    for (const { source_id, schedule_period } of before) {
      if (!setPeriods.has(source_id)) setPeriods.set(source_id, schedule_period);
    }
    const tasks = await lease({ lease_seconds: 86_400 });
    const isRecurring = (task) => before.some((row) => row.source_id === task.source_id && row.schedule_period > 0);
    started.push(...tasks.filter((task) => task.attempt === 1 && isRecurring(task)));
    const outcomes = tasks.map((task) => [task, pick([0, 0, MID_YIELD, 50, 'fail', 'still running'])]);
    await answer(
      outcomes.filter(([, n]) => n !== 'still running').map(([t, n]) => (n === 'fail' ? failure(t) : yielding(t, n))),
    );

    clock.advance(MINUTE);
    const changeable = (await ownSources()).filter((row) => ['pending', 'active', 'paused'].includes(row.status));
    for (const source of new Set([pick(changeable), pick(changeable.slice(0, 3))])) await pick(changes)(source);
    if (step === 12 || step === 15)
      await service.ok('POST', `${pack.path}/${step === 12 ? 'pause' : 'resume'}`, { confirm: true });

    const next = now() + pick([0, 5 * HOUR, 17 * HOUR, DAY, DAY, 3 * DAY]) - MINUTE;
    for (; tomorrow() <= next; clock.set(tomorrow())) await closeDay();
    clock.set(Math.max(next, now()));

    const forecast = await service.get(`${pack.path}/forecast`);
    expect(tabulate(forecast, (day) => day.package_task_count)).toEqual(await bruteForce(isOwn));
    expect(tabulate(forecast, (day) => day.other_task_count)).toEqual(await bruteForce((row) => !isOwn(row)));
    if (forecast.draft && step % 2 === 0) {
      await publish(pack);
      expect(tabulate(forecast, withDraft)).toEqual(await bruteForce(isOwn));
      drafts.push(forecast.draft);
    }
  }
  const all = await service.get('/platforms/forecast');
  expect(tabulate(all, (day) => day.due_task_count)).toEqual(await bruteForce(() => true));
  expect(drafts.filter((draft) => draft.added_task_count > 0 && draft.removed_task_count > 0)).not.toEqual([]);

  for (const days of [diary, diary.slice(3, 9), diary.slice(-5)]) {
    const savings = await service.get(
      `${pack.path}/savings?from=${days[0].business_day}&to=${days.at(-1).business_day}`,
    );
    expect(savings.days.map((day) => [day.business_day, day.daily_task_count, day.task_count])).toEqual(
      days.map((day) => [day.business_day, day.sources.length, day.task_count]),
    );
    // An outage whose overdue sources were all paused or removed before they ran has left no record.
    const isOutage = (day, source) => savings.days[day].outage_platforms.includes(source.platform);
    const lost = days.flatMap(({ sources }, day) => sources.filter((source) => isOutage(day, source)));
    const working = days.flatMap(({ sources }, day) => sources.filter((source) => !isOutage(day, source)));
    expect(lost.filter((source) => !source.stalled)).toEqual([]);
    const { saved_by_ladder, saved_by_set_periods, lost_to_outages } = savings.estimated;
    const roundingOf = (figure, valueOf) => Math.abs(figure - sum(working.map(valueOf)));
    expect(roundingOf(saved_by_ladder, (row) => 1 / row.set - 1 / row.schedule_period)).toBeLessThan(0.501);
    expect(roundingOf(saved_by_set_periods, (row) => 1 - 1 / row.set)).toBeLessThan(0.501);
    expect(lost_to_outages).toBe(lost.length);
    expect(sum(Object.values(savings.estimated))).toBe(savings.measured.difference);
  }
});
