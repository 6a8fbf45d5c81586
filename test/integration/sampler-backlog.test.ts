import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { migrateSampler } from '../../infra/migrations.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { readBacklog } from '../../sampler/backlog.ts';
import { countsByReason, inChange } from '../../sampler/tables/tally.ts';
import {
  leaseTask,
  postponeTask,
  queueDueRechecks,
  queueNewDomains,
  queueSignals,
  renewLease,
} from '../../sampler/tables/tasks.ts';
import { recordSampling, setOverrule } from '../../sampler/verdicts.ts';
import { createClock } from '../support/clock.ts';
import { PARTNER_TOKEN, SAMPLER_TOKEN, until, useSampler } from '../support/sampler.ts';

const sampler = useSampler();
const rows = (text, values = []) => sampler.context.db.query({ text, values });
// The tasks come first, as in the service's loops, so that the two cannot deadlock.
const empty = () =>
  rows('TRUNCATE sampler.judgement_task, sampler.domain_rule, sampler.ratio_history, sampler.daily_tally');

describe('/metrics', () => {
  const ask = (token) => fetch(`${sampler.url}/metrics`, { headers: token && { authorization: `Bearer ${token}` } });
  const text = async () => (await ask(SAMPLER_TOKEN)).text();
  async function scrape() {
    const samples = [...(await text()).matchAll(/^crawlbook_(?:sampler_)?(.*) (\S+)$/gm)];
    return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
  }

  it('is for the admin only', async () => {
    expect([(await ask()).status, (await ask(PARTNER_TOKEN)).status]).toEqual([401, 403]);
  });

  it('counts verdicts, requests, the backlog and callbacks', async () => {
    const refusals = [[503], [429, {}, { 'retry-after': '0.01' }], [429, { error: { code: 'BUSY', message: 'Busy' } }]];
    sampler.downloader.intercept = (_, isRendered) => !isRendered && refusals.shift();
    await sampler.judge('csr.test', 'ssr.test', 'dead.test');
    const { reason_code } = await sampler.get('/domains/csr.test');
    sampler.receiver.statusFor = () => 500;
    await sampler.ok('PUT', '/domains/ssr.test/overrule', { verdict: 'csr', reason: 'A test' });
    const { requests } = sampler.downloader;
    const answered = (isRendered) =>
      requests.filter((each) => !each.host.includes('dead') && each.isRendered === isRendered).length;

    sampler.downloader.intercept = () => [429, {}, { 'retry-after': '3600' }];
    const before = await scrape();
    await sampler.ok('POST', '/domains', { domains: ['later.test'] });
    await until(async () => expect((await sampler.get('/backlog')).outlook).toBe('put_off'));
    sampler.clock.advance(MINUTE);

    expect(before).toMatchObject({
      'store_up{store="postgres"}': 1,
      [`judgements_total{verdict="csr",reason="${reason_code}"}`]: 1,
      judgement_duration_seconds_count: 3,
      [`domains{verdict="csr",reason="${reason_code}"}`]: 1,
      'domains{verdict="csr",reason="overrule"}': 1,
      'downloader_requests_total{kind="raw",outcome="answered"}': answered(false),
      'downloader_requests_total{kind="render",outcome="answered"}': answered(true),
      'downloader_requests_total{kind="raw",outcome="no_answer"}': requests.length - answered(false) - answered(true),
      'downloader_requests_total{kind="raw",outcome="failed"}': 1,
      'downloader_requests_total{kind="raw",outcome="rate_limited"}': 1,
      'downloader_requests_total{kind="raw",outcome="busy"}': 1,
      backlog_finish_seconds: 0,
    });
    const after = await scrape();
    expect(after).toMatchObject({
      'backlog_domains{state="put_off"}': 1,
      'backlog_domains{state="waiting"}': 0,
      oldest_task_age_seconds: 60,
      waiting_callbacks: 1,
      oldest_callback_age_seconds: 60,
    });
    expect(after).not.toHaveProperty('backlog_finish_seconds');
    await rows('TRUNCATE sampler.callback_outbox');
  });

  it('has the metrics that the manual and the alerts name', async () => {
    const namesIn = (text) => [...new Set(text.match(/\bcrawlbook_sampler_\w+/g))].sort();
    const exported = namesIn((await text()).match(/^# TYPE .*/gm).join('\n'));
    expect(namesIn(readFileSync('docs/sampler/monitoring.md', 'utf8'))).toEqual(exported);
    const inAlerts = namesIn(readFileSync('examples/prometheus/sampler-alerts.yml', 'utf8'));
    expect(exported).toEqual(expect.arrayContaining(inAlerts));
  });
});

describe('the backlog', () => {
  // Years ahead of the service's own loops, which therefore leave these tasks alone.
  const clock = createClock('2040-01-01T04:00:00Z');
  const context = () => ({ ...sampler.context, clock, callbackUrl: undefined });
  const backlog = () => readBacklog(context());
  const change = (work) => inChange(sampler.context.db, clock.now(), work);
  const lease = (instance = 'one') => leaseTask(sampler.context.db, clock.now(), instance);
  const finish = async (instance) => recordSampling(context(), await lease(instance), null);
  const inMs = (ms) => new Date(clock.now().getTime() + ms);
  const submit = (name, length) =>
    change((each) =>
      queueNewDomains(
        each,
        Array.from({ length }, (_, index) => `${name}${index}.test`),
      ),
    );
  beforeAll(empty);

  it('is empty, then unknown, then stalled for each cause', async () => {
    expect(await backlog()).toMatchObject({ outlook: 'empty', total_count: 0, hourly_rate: null, is_too_slow: false });
    await submit('a', 6);
    expect(await backlog()).toMatchObject({ outlook: 'measuring', waiting_count: 6, finishes_at: null });
    clock.advance(5 * MINUTE);
    expect(await backlog()).toMatchObject({ outlook: 'stalled', stall_cause: 'not_running' });
    const [task, other] = [await lease(), await lease()];
    expect(await backlog()).toMatchObject({ stall_cause: 'slow', waiting_count: 4, running_count: 2 });
    await renewLease(sampler.context.db, clock.now(), other, 'Down');
    await postponeTask(sampler.context.db, task, { until: inMs(MINUTE), countsAsAttempt: false });
    expect(await backlog()).toMatchObject({
      ...{ stall_cause: 'errors', last_error: 'Down', finishes_at: null },
      ...{ total_count: 6, waiting_count: 4, running_count: 1, put_off_count: 1 },
    });
  });

  it('is done when the rate of all instances gets through it, but not before a put-off task', async () => {
    await finish('one');
    for (const instance of ['two', 'one']) {
      clock.advance(MINUTE);
      await finish(instance);
    }
    const { finishes_at, ...figures } = await backlog();
    expect(figures).toMatchObject({ total_count: 3, hourly_rate: 60, seconds_left: 180, last_error: null });
    expect(new Date(finishes_at)).toEqual(inMs(3 * MINUTE));

    await change((each) => queueSignals(each, 'test', ['later.test'], [inMs(MINUTE * 30)]));
    expect(await backlog()).toMatchObject({ outlook: 'finishing', total_count: 4, seconds_left: 1800 });
    for (let left = 3; left > 0; left--) await finish();
    expect(await backlog()).toMatchObject({ outlook: 'put_off', known_count: 7, finishes_at: null });
  });

  it('counts a due domain once, whether it has a task or not', async () => {
    const counts = async () => {
      const { total_count, waiting_count, due_count } = await backlog();
      return [total_count, waiting_count, due_count];
    };
    clock.advance(HOUR - MINUTE);
    expect(await counts()).toEqual([3, 1, 2]);
    clock.advance(DAY);
    expect(await counts()).toEqual([7, 1, 6]);
    await change((each) => queueSignals(each, 'test', ['a0.test'], [each.now]));
    expect(await counts()).toEqual([7, 2, 5]);
    await change(queueDueRechecks);
    expect(await counts()).toEqual([7, 7, 0]);
    for (let left = 7; left > 0; left--) await finish();

    // Undoing an overrule makes an unknown domain due at once, under the task that it has.
    await rows("UPDATE sampler.domain_rule SET base_verdict = 'unknown' WHERE domain = 'a1.test'");
    await setOverrule(context(), 'test', 'a1.test', { verdict: 'csr', reason: 'A test' });
    await change((each) => queueSignals(each, 'test', ['a1.test'], [each.now]));
    await setOverrule(context(), 'test', 'a1.test', null);
    expect(await counts()).toEqual([1, 1, 0]);
  });

  it('warns of a low rate only while tasks have to wait', async () => {
    await change(({ count }) => Promise.resolve(count('csr', 135_000 - 7)));
    clock.advance(MINUTE);
    await finish();
    expect(await backlog()).toMatchObject({ hourly_rate: 60, needed_hourly_rate: 187.5, is_too_slow: false });
    await submit('b', 6);
    clock.advance(MINUTE);
    for (let round = 0; round < 3; round++) await finish();
    expect(await backlog()).toMatchObject({ hourly_rate: 180, is_too_slow: true });
    await finish();
    expect(await backlog()).toMatchObject({ hourly_rate: 240, is_too_slow: false });
  });
});

describe('a store of the first release', () => {
  // Enough for each way of searching: the next names in order, the index, and the names of one initial in order.
  const names = [
    ...Array.from({ length: 2400 }, (_, index) => `${'0a'[index % 2]}${(index * 7919).toString(26)}.test`),
    ...Array.from({ length: 1300 }, (_, index) => `www.${(index * 7919).toString(36)}-shop.example`),
    ...['_x.test', 'w', 'zz', 'z.quay.test', 'z.qua.uay.test', 'xn--r8jz45g.test'],
  ].sort();
  const isSsr = (name) => name.length % 3 === 0;

  beforeAll(async () => {
    const { db } = sampler.context;
    // In one transaction, so that the service's loops never miss their tables.
    await db.transaction(async (tx) => {
      await tx.runScript('LOCK TABLE sampler.judgement_task; DROP SCHEMA sampler CASCADE');
      const inside = { ...tx, exclusive: (_, work) => work(), transaction: (work) => work(tx) };
      await migrateSampler(inside, migrationsOf('sampler').slice(0, 1));
      await tx.query({
        text: `INSERT INTO sampler.domain_rule
          SELECT name, verdict, verdict, 'sampled', 1, 'mixed', NULL, NULL, 0, 'epoch', '2050-01-01'
          FROM unnest($1::text[]) AS name, CAST(CASE length(name) % 3 WHEN 0 THEN 'ssr' ELSE 'csr' END AS sampler.verdict) AS verdict`,
        values: [names],
      });
      await tx.runScript(`
        INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at) SELECT domain, 'signal', 'epoch', '2050-01-01' FROM sampler.domain_rule;
        INSERT INTO sampler.robots_rule SELECT domain, '', 404, 'allow_all', 'epoch', 0, 0, '{}' FROM sampler.domain_rule;
        INSERT INTO sampler.domain_claim_task SELECT domain, '', 'lab', 'epoch', '2050-01-01' FROM sampler.domain_rule`);
      await migrateSampler(inside);
    });
  });
  afterAll(empty);

  it('gets its counts by reason, and its tasks the time of their rules', async () => {
    const ssrCount = names.filter(isSsr).length;
    expect(await countsByReason(sampler.context.db)).toEqual([
      { verdict: 'csr', reason: 'mixed', amount: names.length - ssrCount },
      { verdict: 'ssr', reason: 'mixed', amount: ssrCount },
    ]);
    expect(await rows("SELECT count(*) FROM sampler.judgement_task WHERE rule_due_at = '2050-01-01'")).toEqual([
      { count: names.length },
    ]);
  });

  it.each([
    ['/domains?', () => true],
    ['/domains?verdict=ssr', isSsr],
    ['/domains?verdict=csr', (name) => !isSsr(name)],
    ['/tasks?state=delayed', () => true],
    ['/tasks?state=running', () => false],
    ['/robots?', () => true],
    ['/claims?', () => true],
  ])('gives at %s every name with the keyword, in order', async (list, passes) => {
    const rare = ['QUAY', 'zz', '_', '_x', '--', 'nowhere', 'z.quay.test', 'a b', "':*", '%', '\\'];
    const searches = [
      ...rare.map((keyword) => [keyword, 2]),
      ...['q', 'z-', 'w.1z', '1a'].map((keyword) => [keyword, 40]),
      ...['', 'www', 'le', 'shop.ex', 'st'].map((keyword) => [keyword, 900]),
    ];
    for (const [keyword, size] of searches) {
      const found = [];
      for (let token = ''; token !== null;) {
        const query = new URLSearchParams({ keyword, page_size: size, page_token: token });
        const page = await sampler.get(`${list}&${query}`);
        found.push(...page.items.map(({ domain }) => domain));
        token = page.next_page_token;
      }
      expect(found, keyword).toEqual(names.filter((name) => name.includes(keyword.toLowerCase()) && passes(name)));
    }
  });
});
