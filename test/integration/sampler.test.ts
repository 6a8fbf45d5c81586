import { join } from 'node:path';
import { pino } from 'pino';
import { afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { migratePostgres } from '../../infra/migrations.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { startSampler } from '../../sampler/commands/service.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../../sampler/contracts/judgement.ts';
import { TABLES } from '../../sampler/schema.ts';
import { inChange } from '../../sampler/tables/tally.ts';
import { leaseTask, queueNewDomains } from '../../sampler/tables/tasks.ts';
import { runTask } from '../../sampler/run-task.ts';
import { createClock } from '../support/clock.ts';
import { PARTNER_TOKEN, SAMPLER_TOKEN, samplerClient, until, useSampler } from '../support/sampler.ts';

const sampler = useSampler();
const ruleOf = (domain) => sampler.get(`/domains/${domain}`);
const historyOf = async (domain) => (await sampler.get(`/domains/${domain}/history`)).items;
const submit = (...domains) => sampler.ok('POST', '/domains', { domains });
const rows = (sql, parameters) => sampler.context.db.query({ text: sql, values: parameters });

async function recheck(domain, kind) {
  sampler.downloader.kinds.set(domain, kind);
  await sampler.ok('POST', '/recheck', { domain, signal: 'empty_content' });
  await sampler.idle();
}

afterEach(() => {
  sampler.downloader.intercept = () => undefined;
  sampler.receiver.statusFor = () => 204;
});

describe('a domain that cannot be judged', () => {
  const partner = () => sampler.as(PARTNER_TOKEN);
  const claim = (claimant, limit = 10) => partner().ok('POST', '/claims', { claimant, limit, ttl_seconds: 60 });
  const hint = ({ claim_id }, domain, verdict) => partner().call('POST', '/hints', { claim_id, domain, verdict });

  it('is resampled with backoff, then exported', async () => {
    const start = sampler.clock.now().getTime();
    await sampler.judge('dead-1.test', 'dead-2.test');
    for (let round = 0; round < 3; round++) {
      expect((await claim('early')).items).toEqual([]);
      await sampler.nextCheck('dead-1.test');
    }
    const history = (await historyOf('dead-1.test')).toReversed();
    expect(history.map(({ sampled_at }) => (Date.parse(sampled_at) - start) / HOUR)).toEqual([0, 1, 7, 31]);
    expect(history.at(-1)).toMatchObject({ kind: 'resample', effect: 'exported' });
    expect(sampler.receiver.verdictsOf('dead-1.test')).toEqual(['unknown']);
  });

  it('is held by one claim until its TTL ends, and only the holder may hint', async () => {
    const first = await Promise.all(['a', 'b', 'c'].map((name) => claim(name, 1)));
    expect(first.flatMap(({ items }) => items.map(({ domain }) => domain)).sort()).toEqual([
      'dead-1.test',
      'dead-2.test',
    ]);
    expect(await sampler.get('/summary')).toMatchObject({ exported_count: 2, claimed_count: 2 });
    expect((await sampler.get('/claims')).items).toHaveLength(2);
    const expired = first.find(({ items }) => items[0]?.domain === 'dead-1.test');
    expect((await hint(expired, 'dead-2.test', 'csr')).status).toBe(409);

    sampler.clock.advance(MINUTE);
    expect((await hint(expired, 'dead-1.test', 'csr')).body.error.code).toBe('CLAIM_NOT_HELD');
    await until(async () => expect((await sampler.get('/quality')).current.expired_count).toBe(2));
    const held = await claim('lab');
    expect((await hint(held, 'dead-1.test', 'csr')).body).toMatchObject({ verdict: 'csr', source: 'hint' });
    expect((await hint(held, 'dead-1.test', 'ssr')).status).toBe(409);
    expect((await hint(held, 'dead-2.test', 'unknown')).body).toMatchObject({ verdict: 'unknown', exported_at: null });

    await sampler.idle();
    expect(sampler.receiver.verdictsOf('dead-1.test')).toEqual(['unknown', 'csr']);
    expect((await sampler.get('/quality')).current).toMatchObject({ exported_count: 2, resolution_rate: 0.5 });
    await sampler.nextCheck('dead-1.test');
    expect(await ruleOf('dead-1.test')).toMatchObject({ verdict: 'csr', source: 'hint' });
  });

  it('becomes partial once the judge has crashed five times', async () => {
    const { db } = sampler.context;
    const judging = { settings: DEFAULT_JUDGE_SETTINGS, render: () => Promise.reject(new Error('A crash')) };
    const stopping = new AbortController().signal;
    // An hour ahead of the service's own loop, which therefore leaves the task alone.
    const later = new Date(sampler.clock.now().getTime() + HOUR);
    const context = { ...sampler.context, clock: createClock(later.toISOString()), logger: pino({ level: 'silent' }) };
    await inChange(db, later, (change) => queueNewDomains(change, ['csr-crashing.test']));
    for (let attempt = 0; attempt < 5; attempt++) {
      await runTask(context, judging, await leaseTask(db, context.clock.now(), 'test'), stopping);
      context.clock.advance(MINUTE);
    }
    expect((await sampler.get('/tasks')).items).toMatchObject([{ attempt_count: 5, last_error: 'A crash' }]);
    sampler.clock.set(context.clock.now());
    await sampler.judge();
    expect(await ruleOf('csr-crashing.test')).toMatchObject({ verdict: 'partial', reason_code: 'judge_failed' });
    await sampler.nextCheck('csr-crashing.test');
    expect(sampler.receiver.verdictsOf('csr-crashing.test')).toEqual(['partial', 'csr']);
    expect(sampler.clock.now() - context.clock.now()).toBe(HOUR);
  });

  it('runs apart from others that have failed three times, and holds up no other task', async () => {
    const suspects = ['csr-suspect-1.test', 'csr-suspect-2.test'];
    let release;
    const held = new Promise((resolve) => (release = resolve));
    onTestFinished(() => release());
    sampler.downloader.intercept = ({ hostname }) => suspects.includes(hostname) && held;
    await inChange(sampler.context.db, new Date(sampler.clock.now() - MINUTE), async (change) => {
      await queueNewDomains(change, suspects);
      await change.tx.query({ text: 'UPDATE sampler.judgement_task SET attempt_count = 3', values: [] });
    });
    // It is behind both in the queue.
    await submit('csr-bystander.test');
    await until(() => ruleOf('csr-bystander.test'));
    expect((await sampler.get('/tasks')).items.map(({ state }) => state).sort()).toEqual(['queued', 'running']);

    release();
    await sampler.idle();
    for (const domain of suspects) expect((await ruleOf(domain)).verdict).toBe('csr');
  });
});

describe('submitting', () => {
  it('stores every verdict with its evidence, and calls back', async () => {
    expect((await sampler.call('GET', '/domains/csr.test')).status).toBe(404);
    await sampler.judge('csr.test', 'partial.test', 'ssr.test');
    for (const verdict of ['csr', 'partial', 'ssr']) {
      const rule = await ruleOf(`${verdict}.test`);
      expect(rule).toMatchObject({ verdict, version: 1, evidence: { verdict } });
      expect(sampler.receiver.received.filter(({ domain }) => domain === rule.domain)).toEqual([rule]);
    }
    expect((await sampler.get('/robots?keyword=partial')).items).toMatchObject([{ rule_count: 1 }]);
    expect((await sampler.get('/robots/ssr.test')).rules[0].disallow).toEqual(['/private']);
  });

  it('samples once for ten thousand submissions', async () => {
    const spellings = Array.from({ length: 500 }, (_, index) => (index % 2 ? 'SSR-Once.test.' : 'ssr-once.test'));
    const answers = await Promise.all(Array.from({ length: 20 }, () => submit(...spellings)));
    expect(answers.filter(({ queued_count }) => queued_count > 0)).not.toEqual([]);
    await sampler.idle();
    expect(await submit('ssr-once.test')).toEqual({
      queued_count: 0,
      judged: [{ domain: 'ssr-once.test', verdict: 'ssr' }],
    });
    expect(sampler.downloader.requestsTo('ssr-once.test')).toHaveLength(
      sampler.downloader.requestsTo('ssr.test').length,
    );
    expect(sampler.receiver.verdictsOf('ssr-once.test')).toEqual(['ssr']);
  });

  it('finds an international name by either spelling', async () => {
    await sampler.judge('ssr.例え.test');
    expect((await ruleOf(encodeURIComponent('ssr.例え.test'))).domain).toBe('ssr.xn--r8jz45g.test');
    expect((await sampler.get(`/domains?keyword=${encodeURIComponent('例え')}`)).items).toHaveLength(1);
  });

  it('refuses a whole request for one bad name, and names it', async () => {
    const { status, body } = await sampler.call('POST', '/domains', { domains: ['ssr-fine.test', 'https://a.test/'] });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining('domains.1: "https://a.test/"')]);
    const tooMany = await sampler.call('POST', '/domains', { domains: Array(10_001).fill('!') });
    expect(tooMany.body.error.details).toEqual([{ field: 'domains', reason: expect.stringContaining('10000') }]);
    expect((await sampler.get('/tasks')).items).toEqual([]);
  });

  it('keeps its place through rate limits and an outage', async () => {
    let calls = 0;
    sampler.downloader.intercept = () =>
      ++calls === 6 ? [503] : calls % 2 === 1 && [429, {}, { 'retry-after': '0.01' }];
    await sampler.judge('ssr-limited.test');
    expect(await historyOf('ssr-limited.test')).toMatchObject([{ verdict: 'ssr' }]);
    expect(sampler.downloader.requestsTo('ssr-limited.test')).toHaveLength(
      sampler.downloader.requestsTo('ssr.test').length,
    );
  });

  it('sets aside a page on which the downloader always fails', async () => {
    sampler.downloader.intercept = (url) => url.pathname === '/about' && [500, {}, { 'retry-after': '0.01' }];
    await sampler.judge('ssr-poison.test');
    const { verdict, evidence } = await ruleOf('ssr-poison.test');
    expect(verdict).toBe('partial');
    expect(evidence.pages[0]).toMatchObject({
      url: 'https://ssr-poison.test/about',
      set_aside_reason: 'downloader_failed',
    });
  });

  it('puts a domain off for a long Retry-After, without a verdict or an attempt', async () => {
    sampler.downloader.intercept = () => [429, {}, { 'retry-after': '3600' }];
    await submit('csr-later.test');
    await until(async () =>
      expect((await sampler.get('/tasks?state=delayed')).items).toMatchObject([
        { attempt_count: 0, last_error: expect.stringContaining('429') },
      ]),
    );
    expect((await sampler.get('/tasks?domain=CSR-later.test')).items).toHaveLength(1);
    expect((await sampler.get('/tasks?domain=later.test')).items).toEqual([]);
    expect((await sampler.call('GET', '/domains/csr-later.test')).status).toBe(404);
    sampler.downloader.intercept = () => undefined;
    sampler.clock.advance(HOUR);
    await sampler.judge();
    expect((await ruleOf('csr-later.test')).verdict).toBe('csr');
  });
});

describe('rechecking', () => {
  it('leaves csr only for two ssr samplings half a day apart, and returns at once', async () => {
    await sampler.judge('csr-moving.test');
    await recheck('csr-moving.test', 'dead');
    await recheck('csr-moving.test', 'ssr');
    await recheck('csr-moving.test', 'ssr');
    expect(await ruleOf('csr-moving.test')).toMatchObject({ verdict: 'csr', evidence: { verdict: 'csr' } });
    await sampler.nextCheck('csr-moving.test');
    await recheck('csr-moving.test', 'csr');

    const effects = (await historyOf('csr-moving.test')).map(({ effect }) => effect).toReversed();
    expect(effects).toEqual(['set', 'ignored', 'held', 'held', 'changed', 'changed']);
    expect(sampler.receiver.verdictsOf('csr-moving.test')).toEqual(['csr', 'csr', 'csr', 'csr', 'ssr', 'csr']);
  });

  it('answers a flood of signals with three samplings a day, and keeps the last signal', async () => {
    for (let round = 0; round < 3; round++) await recheck('ssr.test', 'ssr');
    const signal = () => sampler.ok('POST', '/recheck', { domains: ['ssr.test'], signal: 'again' });
    expect(await signal()).toEqual({ queued_count: 1, merged_count: 0, deferred_count: 1 });
    await Promise.all(Array.from({ length: 9 }, signal));
    expect((await sampler.get('/tasks')).items).toMatchObject([{ state: 'delayed', signal_count: 10 }]);
    sampler.clock.advance(DAY);
    await sampler.judge();
    expect((await historyOf('ssr.test')).map((entry) => entry.signal)).toEqual([
      'again',
      ...Array(3).fill('empty_content'),
      null,
    ]);
  });

  it('neither uses up nor puts off the retries of a site that is down', async () => {
    const domain = 'dead-signalled.test';
    const start = sampler.clock.now().getTime();
    await sampler.judge(domain);
    const first = await ruleOf(domain);
    for (let click = 0; click < 3; click++) await recheck(domain, 'dead');
    expect(await ruleOf(domain)).toMatchObject({ failure_count: 1, next_check_at: first.next_check_at });
    await sampler.ok('POST', '/recheck', { domain, signal: 'over the allowance' });
    expect((await sampler.get('/tasks')).items).toMatchObject([{ state: 'delayed', run_at: first.next_check_at }]);

    for (let round = 0; round < 3; round++) await sampler.nextCheck(domain);
    const hours = (await historyOf(domain)).map(({ sampled_at }) => (Date.parse(sampled_at) - start) / HOUR);
    expect(hours).toEqual([31, 7, 1, 0, 0, 0, 0]);
    const { exported_at, next_check_at } = await ruleOf(domain);
    expect(Date.parse(exported_at) - start).toBe(31 * HOUR);
    sampler.clock.advance(HOUR);
    await recheck(domain, 'dead');
    expect(await ruleOf(domain)).toMatchObject({ exported_at, next_check_at, failure_count: 4 });
  });

  it('starts the retries when a signal is the first to find a site down', async () => {
    await sampler.judge('csr-failing.test');
    await recheck('csr-failing.test', 'dead');
    const { verdict, next_check_at } = await ruleOf('csr-failing.test');
    expect([verdict, Date.parse(next_check_at) - sampler.clock.now()]).toEqual(['csr', HOUR]);
  });

  it('trims the history by age and to twenty entries', async () => {
    await rows(`INSERT INTO sampler.ratio_history (domain, sampled_at, kind, verdict, reason_code, render_count, effect)
      SELECT 'partial.test', CASE n WHEN 30 THEN '2020-01-01'::timestamptz ELSE '2026-03-01' END, 'periodic', 'partial', 'mixed', 1, 'confirmed'
      FROM generate_series(1, 30) AS n`);
    await recheck('partial.test', 'partial');
    const history = await historyOf('partial.test');
    expect(history.map(({ sampled_at }) => sampled_at.slice(0, 4))).toEqual(Array(19).fill('2026'));
  });
});

describe('an operator', () => {
  it('signs in, overrules under a name, outlasts a recheck and undoes it', async () => {
    const browser = sampler.as();
    expect((await browser.call('POST', '/session', { token: PARTNER_TOKEN, name: 'Sample' })).status).toBe(401);
    const { headers } = await browser.call('POST', '/session', { token: SAMPLER_TOKEN, name: 'Sample' });
    const cookie = headers.get('set-cookie').split(';')[0];
    const path = '/domains/ssr-once.test/overrule';
    const wanted = { verdict: 'csr', reason: 'Prices load late' };
    expect((await browser.call('PUT', path, wanted, { cookie, origin: 'http://other.test' })).status).toBe(403);
    await browser.call('PUT', path, wanted, { cookie });
    await recheck('ssr-once.test', 'ssr');
    expect(await ruleOf('ssr-once.test')).toMatchObject({ verdict: 'csr', base_verdict: 'ssr', source: 'overrule' });

    expect(await sampler.ok('DELETE', path)).toMatchObject({ verdict: 'ssr', overrule: null });
    expect((await sampler.call('DELETE', path)).status).toBe(409);
    expect((await sampler.get('/domains/ssr-once.test/audit')).items).toMatchObject([
      { action: 'undo_overrule', actor: 'admin-token', verdict_after: 'ssr' },
      { action: 'overrule', actor: 'Sample', verdict_before: 'ssr', reason: wanted.reason },
    ]);
    expect((await browser.call('DELETE', '/session', undefined, { cookie })).status).toBe(204);
    expect((await browser.call('GET', '/session', undefined, { cookie })).status).toBe(401);
    await sampler.idle();
  });

  it('is the only one let in, but for claims and hints', async () => {
    const { paths } = await sampler.get('/openapi.json');
    const letIn = { nobody: [], partner: [] };
    for (const [path, methods] of Object.entries(paths).filter(([path]) => path.startsWith('/v1'))) {
      for (const method of Object.keys(methods).map((name) => name.toUpperCase())) {
        for (const [who, token] of [['nobody'], ['partner', PARTNER_TOKEN]]) {
          const { status } = await sampler.as(token).call(method, path.slice(3));
          if (status !== 401 && status !== 403) letIn[who].push(`${method} ${path}`);
        }
      }
    }
    expect(letIn).toEqual({
      nobody: ['POST /v1/session'],
      partner: ['POST /v1/session', 'POST /v1/claims', 'POST /v1/hints'],
    });
    expect((await fetch(`${sampler.url}/readyz`)).status).toBe(200);
    expect((await sampler.get('/calibration')).calibration).toBeNull();
  });
});

describe('callbacks', () => {
  const overrule = (verdict) => sampler.ok('PUT', '/domains/csr.test/overrule', { verdict, reason: 'A test' });

  it('wait for the one on its way, so a newer verdict comes last', async () => {
    let release;
    sampler.receiver.statusFor = () => (release ? 204 : new Promise((resolve) => (release = resolve)));
    await overrule('ssr');
    await until(() => expect(release).toBeDefined());
    await overrule('partial');
    let attempts;
    sampler.receiver.statusFor = async () => {
      attempts = await sampler.context.db.query('SELECT attempt_count FROM sampler.callback_outbox');
      return 204;
    };
    release(204);
    await sampler.idle();
    expect(attempts).toEqual([{ attempt_count: 1 }]);
    expect(sampler.receiver.verdictsOf('csr.test')).toEqual(['csr', 'ssr', 'partial']);
  });

  it('are sent again after a refusal, with the verdict of that moment', async () => {
    sampler.receiver.statusFor = () => 500;
    await overrule('ssr');
    await until(async () =>
      expect(await sampler.get('/outbox')).toMatchObject({ pending_count: 1, last_error: 'HTTP 500' }),
    );
    await overrule('csr');
    sampler.receiver.statusFor = () => 200;
    sampler.clock.advance(MINUTE);
    await sampler.judge();
    expect(sampler.receiver.verdictsOf('csr.test').slice(3)).toEqual(['csr']);
  });
});

describe('the storage', () => {
  if (process.env.TEST_ADAPTERS === 'servers') {
    it("serves two instances, and stays out of the main service's migrations", async () => {
      await migratePostgres(sampler.context.db, []);
      const config = {
        ...sampler.config,
        dataDir: join(sampler.config.dataDir, 'other'),
        adminToken: undefined,
        concurrency: 1,
      };
      const other = await startSampler(config, {}, sampler.clock, sampler.logger);
      try {
        const domains = Array.from({ length: 6 }, (_, index) => `ssr-pair-${index}.test`);
        const client = samplerClient(other.url, other.signInUrl.split('#token=')[1]);
        let open;
        const gate = new Promise((resolve) => (open = resolve));
        sampler.downloader.intercept = () => gate;
        await Promise.all([submit(...domains), client.ok('POST', '/domains', { domains: domains.toReversed() })]);
        await until(async () => expect((await client.get('/summary')).running_count).toBe(5));
        open();
        await sampler.idle();
        for (const domain of domains) {
          expect(sampler.downloader.requestsTo(domain).filter(({ path }) => path === '/robots.txt')).toHaveLength(1);
          expect(sampler.receiver.verdictsOf(domain)).toEqual(['ssr']);
        }
      } finally {
        await other.stop();
      }
    });
  }

  it('mends stored evidence that called an unreachable site forbidden', async () => {
    const reasons = ['no_answer', 'robots_unreachable', 'robots_disallowed'];
    const domains = reasons.map((_, index) => `dead-stored-${index}.test`);
    await sampler.judge(...domains);
    for (const [index, reason] of reasons.entries()) {
      await rows(
        `UPDATE sampler.domain_rule SET reason_code = $2::text, evidence = jsonb_build_object('reason_code', $2::text)
          || jsonb_set(evidence - 'reason_code', '{pages,0,set_aside_reason}', '"robots_disallowed"') WHERE domain = $1`,
        [domains[index], reason],
      );
    }
    await rows(migrationsOf('sampler').find(({ name }) => name.endsWith('unreachable_evidence')).sql);
    const rules = await Promise.all(domains.map(ruleOf));
    expect(rules.map(({ evidence }) => evidence.pages[0].set_aside_reason)).toEqual(reasons);
  });

  it('has exactly the tables that the schema lists', async () => {
    const tables = await rows("SELECT 'sampler.' || tablename AS name FROM pg_tables WHERE schemaname = 'sampler'");
    expect(tables.map(({ name }) => name).sort()).toEqual(
      [...TABLES.map(({ name }) => name), 'sampler.applied_migration'].sort(),
    );
  });

  it('has tallies that equal a count of the pages of the list', async () => {
    const rules = [];
    for (let token = ''; token !== null;) {
      const page = await sampler.get(`/domains?page_size=4&page_token=${token}`);
      rules.push(...page.items);
      token = page.next_page_token;
    }
    const summary = await sampler.get('/summary');
    expect(summary).toMatchObject({
      domain_count: rules.length,
      exported_count: rules.filter((rule) => rule.exported_at).length,
    });
    for (const [verdict, count] of Object.entries(summary.verdicts)) {
      expect((await sampler.get(`/domains?verdict=${verdict}`)).items).toHaveLength(count);
    }
    const due = `SELECT (next_check_at AT TIME ZONE 'Asia/Singapore')::date AS day, count(*) AS amount FROM sampler.domain_rule GROUP BY 1 ORDER BY 1`;
    expect(
      await rows("SELECT day, amount FROM sampler.daily_tally WHERE name = 'due' AND amount <> 0 ORDER BY 1"),
    ).toEqual(await rows(due));
  });
});
