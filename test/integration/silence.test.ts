import { readFileSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { wordMessage } from '../../people/notifications/wording.ts';
import { ADMIN_TOKEN } from '../support/client.ts';
import { publishedPackage } from '../support/packages.ts';
import { report } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const { lease, yielding, deliver, fromNow, removeAllSources } = schedulingOf(service);

const youtube = async () => (await service.list('/platforms')).find(({ platform }) => platform === 'youtube');
const news = async () => (await service.list('/inbox?kind=platform_silent')).reverse();
const switchGuard = (is_enabled) => service.ok('PATCH', '/platforms/youtube/guard', { is_enabled });
const scrape = async () =>
  (await fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).text();
const answer = (tasks, count) => deliver(...tasks.map((task) => yielding(task, count)));

async function periodsOf(pack) {
  const counts = {};
  for (const { schedule_period } of await service.list(`${pack.path}/queries?page_size=100`)) {
    counts[schedule_period] = (counts[schedule_period] ?? 0) + 1;
  }
  return counts;
}

/** Daily Queries that have listed videos once, and are due again. */
async function listedOnce(count) {
  const queries = Array.from({ length: count }, (_, index) => ({ text: `topic ${index}`, period: 1 }));
  const pack = await publishedPackage(service, { queries });
  await answer(await lease(), 10);
  clock.advance(DAY);
  return pack;
}

/** Leaves the sources with the history that the guard's migration gives them. */
async function upgrade() {
  const migration = readFileSync(
    new URL('../../sql/postgres/migrations/0035_silence_guard.sql', import.meta.url),
    'utf8',
  );
  await service.context.db.query('UPDATE schedule_policy SET listing_weight = DEFAULT');
  await service.context.db.query(/^UPDATE schedule_policy[^;]+/m.exec(migration)[0]);
}

afterEach(async () => {
  await removeAllSources();
  await switchGuard(false);
  await switchGuard(true);
  await service.context.db.query('DELETE FROM notification');
});

test.each([
  ['counts of 0 in one batch', (tasks) => answer(tasks, 0)],
  [
    'empty lists one by one',
    async (tasks) => {
      for (const task of tasks.slice(0, 25)) await deliver(report(task, clock.now(), { candidates: [] }));
      await answer(tasks.slice(25), 0);
    },
  ],
])('60 sources that answer with %s keep their period, and run again when results return', async (_, fallSilent) => {
  const pack = await listedOnce(60);
  const silent = await lease();
  await fallSilent(silent);
  expect(await periodsOf(pack)).toEqual({ 1: 60 });
  expect(await service.list(`${pack.path}/frequency-events?reason=CRAWLER_FAULT`)).toHaveLength(19);
  expect(await news()).toMatchObject([
    { data: { state: 'silent', worker_id: null, run_count: 20, restored_count: 19 } },
  ]);
  expect((await youtube()).silences).toHaveLength(1);
  expect((await service.ok('GET', '/overview')).silent_platforms).toEqual(['youtube']);
  expect(await scrape()).toContain('crawlbook_ladder_held{platform="youtube"} 1');

  // Reports that come twice count once, and the next day's runs are held as well.
  await answer(silent, 0);
  clock.advance(DAY);
  await answer(await lease({ limit: 57 }), 0);
  expect(await periodsOf(pack)).toEqual({ 1: 60 });
  expect(await news()).toHaveLength(1);

  clock.advance(HOUR);
  await answer(await lease({ worker_id: 'restarted' }), 10);
  const ended = { state: 'results_returned', run_count: 117, source_count: 60, rerun_count: 57 };
  expect(await news()).toMatchObject([{}, { data: ended }]);
  expect((await service.ok('GET', '/overview')).silent_platforms).toEqual([]);
  expect(await scrape()).toContain('crawlbook_ladder_held{platform="youtube"} 0');
  const again = await lease();
  expect(again).toHaveLength(57);
  // They look back past the episode, to the runs of two days ago.
  expect(new Set(again.map((task) => task.last_success_at))).toEqual(new Set([fromNow(-2 * DAY - HOUR)]));
  await answer(again, 2);
  expect(await periodsOf(pack)).toEqual({ 1: 3, 3: 57 });

  const { items } = await service.ok('GET', '/events?platform=youtube');
  const kinds = items.map(({ kind }) => kind).filter((kind) => kind.startsWith('platform'));
  expect(kinds.slice(-2)).toEqual(['platform_hold', 'platform_release']);
  expect(await service.context.db.query('SELECT * FROM empty_run')).toEqual([]);
});

test("one worker's silence is held and named, while a barren source on another slows down", async () => {
  const pack = await listedOnce(60);
  const [good, bad] = [await lease({ worker_id: 'good', limit: 30 }), await lease({ worker_id: 'bad' })];
  await deliver(...good.flatMap((task, index) => [yielding(task, index === 27 ? 0 : 10), yielding(bad[index], 0)]));
  expect(await periodsOf(pack)).toEqual({ 1: 59, 3: 1 });
  const [told, ...others] = await news();
  expect(others).toEqual([]);
  expect(wordMessage(told, 'en', undefined)).toMatchObject({
    title: '[crawlbook] YouTube has gone silent',
    lines: expect.arrayContaining(['Only this worker: bad']),
  });
  expect(wordMessage(told, 'zh', undefined).lines).toContain('仅限爬虫：bad');
});

test('sources that had listed videos before the upgrade are guarded from their next run on', async () => {
  const pack = await listedOnce(30);
  await upgrade();
  await answer(await lease(), 0);
  expect(await periodsOf(pack)).toEqual({ 1: 30 });
});

test('quiet topics that listed only old videos before the upgrade raise no alarm when they come back empty', async () => {
  const pack = await listedOnce(60);
  const counts = {
    candidate_count: 100,
    canonical_count: 0,
    business_pass_count: 0,
    download_success_count: 0,
    asset_write_count: 0,
  };
  await deliver(...(await lease()).map((task) => yielding(task, 0, { counts })));
  await upgrade();
  clock.advance(3 * DAY);
  await answer(await lease(), 0);
  expect([await periodsOf(pack), await news()]).toEqual([{ 5: 60 }, []]);
});

test('a few barren sources slow down quietly', async () => {
  const pack = await listedOnce(8);
  for (const period of [3, 5, 7, 14, 30]) {
    await answer(await lease(), 0);
    clock.advance(period * DAY);
  }
  expect([await periodsOf(pack), await news()]).toEqual([{ 30: 8 }, []]);
});

test('sample sources neither begin an episode nor end one', async () => {
  const pack = await listedOnce(60);
  const tasks = await lease();
  const samples = tasks.slice(30);
  await service.context.db.query(sql`
    UPDATE schedule_policy SET is_sample = true WHERE source_id = ANY (${samples.map((task) => task.source_id)}::text[])`);
  await answer(samples.slice(5), 0);
  expect(await news()).toEqual([]);
  await answer(tasks.slice(0, 30), 0);
  await answer(samples.slice(0, 5), 10);
  expect(await news()).toMatchObject([{ data: { state: 'silent' } }]);
  expect(await periodsOf(pack)).toEqual({ 1: 35, 3: 25 });
});

test('turning the guard off ends its hold, lets the ladder move, and is audited', async () => {
  const pack = await listedOnce(30);
  await answer(await lease(), 0);
  expect(await switchGuard(false)).toMatchObject({ is_guard_enabled: false, silences: [] });
  const [entry] = await service.list('/audit-log?action=platform.update');
  expect(entry).toMatchObject({ before_value: { is_guard_enabled: true }, after_value: { is_guard_enabled: false } });
  clock.advance(DAY);
  await answer(await lease(), 0);
  expect(await periodsOf(pack)).toEqual({ 3: 30 });
  expect((await news()).map(({ data }) => data.state)).toEqual(['silent', 'guard_off']);
});
