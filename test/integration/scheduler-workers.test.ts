import { afterEach, describe, expect, test } from 'vitest';
import { createClient, CrawlbookError } from '../../client/index.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { leaseRequestSchema } from '../../core/contracts/tasks.ts';
import { PLATFORMS } from '../../core/vocabulary.ts';
import { callers } from '../../infra/postgres/locks.ts';
import { migrationsOf } from '../../infra/sql-files.ts';
import { applyReports } from '../../scheduler/apply-reports.ts';
import { judgeCandidates } from '../../scheduler/judge-candidates.ts';
import { leaseTasks } from '../../scheduler/leases.ts';
import { checkExampleCrawler, runExample } from '../support/examples.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidate, report, send, videoUrl } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const service = useService({ start: new Date().toISOString() });
const { clock } = service;
const { lease, yielding, failure, deliver, record, removeAllSources } = schedulingOf(service);

const client = (options = {}) => createClient({ url: service.url, token: ADMIN_TOKEN, ...options });
const youtube = async () => (await service.list('/platforms')).find(({ platform }) => platform === 'youtube');
const queryOf = (task) => service.get(`/queries/${task.source_id}`);
const kind = (platform, source_type) => ({ platform, source_type });
const kindsOf = (tasks) => tasks.map((task) => `${task.platform} ${task.source_type}`).sort();
const mixedPackage = () =>
  publishedPackage(service, {
    queries: ['a', { text: 'b', platform: 'tiktok' }],
    accounts: [{ url: 'https://www.youtube.com/@c' }, { url: 'https://www.tiktok.com/@d', platform: 'tiktok' }],
  });
const WITHOUT_TIKTOK_SEARCH = [kind('youtube', 'query'), kind('youtube', 'account'), kind('tiktok', 'account')];

afterEach(async () => {
  await removeAllSources();
  const defaults = { daily_task_budget: null, is_ladder_frozen: false, cooldown_until: null };
  for (const platform of PLATFORMS) await service.ok('PATCH', `/platforms/${platform}`, defaults);
  clock.advance(HOUR);
});

// First, while the test's clock still agrees with the example's.
test('the TypeScript example crawls, stores and reports', () =>
  checkExampleCrawler(service, (env) => runExample('crawler.ts', env)));

describe('a later task', () => {
  async function sourceIn(sources) {
    const pack = await publishedPackage(service, sources);
    const [{ source_type, source_id }] = pack.sources;
    return {
      async next() {
        clock.advance(HOUR);
        await service.call('POST', `/${source_type === 'query' ? 'queries' : 'accounts'}/${source_id}/run`);
        return { ...(await lease())[0], leasedAt: clock.now().getTime() };
      },
      async publish(rules) {
        await service.ok('PATCH', pack.path, { rules });
        await service.ok('POST', `${pack.path}/publish`, { confirm: true });
      },
    };
  }

  test('looks back to the start of the last success, and further when the rules ask for it', async () => {
    const { next, publish } = await sourceIn({ queries: ['a'] });
    const succeed = async () => {
      const task = await next();
      clock.advance(MINUTE);
      await deliver(yielding(task, 10));
      return task;
    };
    const windowOf = (task) => [task.published_after && Date.parse(task.published_after), task.should_relist];

    const first = await succeed();
    expect(first).toMatchObject({ last_success_at: null, published_after: null });
    await deliver(failure(await next()));
    const second = await succeed();
    expect(Date.parse(second.last_success_at)).toBe(first.leasedAt);
    expect(windowOf(second)).toEqual([first.leasedAt - DAY, false]);

    await publish({ max_retries: 1 });
    const third = await succeed();
    expect(windowOf(third)).toEqual([second.leasedAt - DAY, false]);

    await publish({ business_rules: { popularity: { enabled: true } } });
    expect(windowOf(await succeed())).toEqual([null, true]);
    expect(windowOf(await succeed())).toEqual([third.leasedAt - 7 * DAY, true]);
    await publish({ listing_limit: 200 });
    expect(windowOf(await succeed())).toEqual([null, true]);
  });

  test('recalls what successes listed, and a failed video until it has failed in four tasks', async () => {
    const { next } = await sourceIn({ accounts: [{ url: 'https://www.youtube.com/@recalled' }] });
    const failing = (video, reason_code) => {
      const passed = candidate(video, 2, clock.now());
      const step = { stage: 'downloaded', result: 'reject', reason_code, processed_at: clock.now().toISOString() };
      return { ...passed, steps: [...passed.steps.slice(0, -1), step] };
    };
    const end = (task, candidates, rest) => send(service, report(task, clock.now(), { candidates, ...rest }));
    const recalled = async (task) => {
      const { known_asset_keys, retry } = await client().recall(task.run_id);
      return [known_asset_keys.map((key) => Number(key.slice(-4))), retry.map(({ url }) => url)];
    };

    await end(await next(), [candidate(7001, 4, clock.now()), failing(7002, 'TIMEOUT'), failing(7003, 'TOO_LARGE')]);
    await end(await next(), [candidate(7004, 4, clock.now())], { status: 'failed', error_code: 'TIMEOUT' });
    let task = await next();
    expect(await recalled(task)).toEqual([[7001, 7002, 7003], [videoUrl(7002)]]);

    for (const retried of [[videoUrl(7002)], [videoUrl(7002)], []]) {
      await end(task, [failing(7002, 'TIMEOUT')]);
      task = await next();
      expect(await recalled(task)).toEqual([[7002, 7001, 7003], retried]);
    }
    await expect(client().recall('nothing')).rejects.toMatchObject({ code: 'RUN_NOT_FOUND' });
  });
});

describe('what a worker serves', () => {
  test('is exact pairs, within its platforms and source types', async () => {
    await mixedPackage();
    const serves = [...WITHOUT_TIKTOK_SEARCH, kind('tiktok', 'account')];
    expect(await lease({ serves, platforms: ['tiktok'], source_types: ['query'] })).toEqual([]);
    expect(kindsOf(await lease({ serves, platforms: ['tiktok'] }))).toEqual(['tiktok account']);
    expect(kindsOf(await lease({ serves }))).toEqual(['youtube account', 'youtube query']);
    expect(kindsOf(await lease())).toEqual(['tiktok query']);
  });

  test('decides which sources are unserved, and a busy worker is still there', async () => {
    const pack = await mixedPackage();
    const unserved = () => service.list(`${pack.path}/unserved-sources`);
    const tiktokQueries = [{ ...kind('tiktok', 'query'), source_count: 1 }];
    expect(await unserved()).toHaveLength(4);

    const [task] = await lease({ serves: WITHOUT_TIKTOK_SEARCH, limit: 1 });
    for (let renewals = 0; renewals < 4; renewals++) {
      clock.advance(9 * MINUTE);
      await client().renew(task.run_id);
    }
    expect(await unserved()).toEqual(tiktokQueries);
    expect((await service.get('/monitoring')).unserved).toEqual(tiktokQueries);
    const sources = await service.list(`/sources?package_id=${pack.id}`);
    expect(kindsOf(sources.filter((source) => source.is_unserved))).toEqual(['tiktok query']);

    clock.advance(16 * MINUTE);
    expect(await unserved()).toHaveLength(4);
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    expect(await unserved()).toEqual([]);
  });
});

describe('a run that is handed back', () => {
  test('is leased again at once, and costs no retry and no budget', async () => {
    await publishedPackage(service, { queries: ['a'] });
    const spent = (await youtube()).task_count_today;
    await service.ok('PATCH', '/platforms/youtube', { daily_task_budget: spent + 1 });
    let [task] = await lease();
    expect((await youtube()).task_count_today).toBe(spent + 1);
    for (let times = 0; times < 5; times++) {
      const { run_id, task_id } = task;
      expect(await client().release(run_id)).toEqual({ run_id, is_released: true });
      [task] = await lease();
      expect(task.task_id).toBe(task_id);
      expect(await client().release(run_id)).toEqual({ run_id, is_released: true });
      await expect(client().renew(run_id)).rejects.toMatchObject({ status: 409, code: 'LEASE_LOST' });
      await deliver(failure({ ...task, run_id }));
      expect(await lease()).toEqual([]);
    }
    expect((await youtube()).task_count_today).toBe(spent + 1);

    await deliver(failure(task));
    clock.advance(MINUTE);
    const [retry] = await lease();
    expect(retry).toMatchObject({ task_id: task.task_id, attempt: 7 });

    await send(service, yielding(retry, 10));
    expect(await service.get(`/task-runs/${task.run_id}`)).toMatchObject({ attempt: 6, retry_count: 0 });
    expect(await service.get(`/task-runs/${retry.run_id}`)).toMatchObject({ attempt: 7, retry_count: 1 });
  });

  test('after `filtered` keeps the period that it decided', async () => {
    await publishedPackage(service, { queries: ['a'] });
    const [first] = await lease();
    await client().report(yielding(first, 30, { status: 'filtered' }));
    await client().release(first.run_id);
    await deliver(yielding((await lease())[0], 30));
    expect(await queryOf(first)).toMatchObject({ schedule_period: 5, task_status: null });
  });

  test('stays ended if it had succeeded or run out', async () => {
    await publishedPackage(service, { queries: ['a', 'b'] });
    const [done, late] = await lease();
    await client().report(yielding(done, 10));
    expect(await client().release(done.run_id)).toMatchObject({ is_released: false });
    clock.advance(10 * MINUTE);
    expect(await client().release(late.run_id)).toMatchObject({ is_released: false });
    expect(await lease()).toEqual([]);
  });
});

test('sample tasks go only to a caller that asks for them, and leave real platforms alone', async () => {
  const sample = await draftPackage(service);
  await service.context.db.query({
    text: 'UPDATE strategy_package SET is_sample = true WHERE package_id = $1',
    values: [sample.id],
  });
  const lines = ['x', 'y'].map((text) => `${text},youtube,high,7,a,b,c`);
  await importFile(service, sample, 'queries', [QUERY_HEADER, ...lines].join('\n'));
  await service.ok('POST', `${sample.path}/publish`, { confirm: true });
  const real = await publishedPackage(service, { queries: ['a', 'b'] });
  const request = leaseRequestSchema.parse({ worker_id: 'demo', limit: 10 });
  const leaseSamples = (limit) => leaseTasks(service.context, { ...request, limit }, { samples: true });

  const before = await youtube();
  const [limited] = await leaseSamples(1);
  await deliver(failure(limited, { error_code: 'RATE_LIMITED' }));
  expect(await youtube()).toEqual({ ...before, due_today: { high: 0, normal: 2, low: 0 } });
  const monitoring = await service.get('/monitoring');
  expect(monitoring.unserved).toEqual([{ ...kind('youtube', 'query'), source_count: 2 }]);
  expect(monitoring.workers.map((worker) => worker.worker_id)).not.toContain('demo');
  expect(await service.list(`${sample.path}/unserved-sources`)).toEqual([]);
  expect(await queryOf(limited)).toMatchObject({ is_unserved: false });

  await service.ok('PATCH', '/platforms/youtube', {
    daily_task_budget: before.task_count_today + 1,
    is_ladder_frozen: true,
  });
  const tasks = await lease({ samples: true });
  expect(tasks).toMatchObject([{ package_id: real.id }]);
  await deliver(failure(tasks[0], { error_code: 'RATE_LIMITED' }));
  const samples = await leaseSamples(10);
  expect(samples).toMatchObject([{ package_id: sample.id }, { package_id: sample.id }]);
  await deliver(yielding(samples[0], 30));
  expect(await queryOf(samples[0])).toMatchObject({ schedule_period: 5 });
});

test('rows stored before workers and samples had their columns are migrated whole', async () => {
  const migrations = migrationsOf('postgres');
  const first = migrations.findIndex(({ name }) => name === '0013_workers');
  const rollBack = new Error('Done');
  const upgrade = service.context.db.transaction(async (tx) => {
    await tx.runScript('CREATE SCHEMA earlier; SET LOCAL search_path = earlier');
    for (const { sql } of migrations.slice(0, first)) await tx.runScript(sql);
    await tx.runScript(`
      INSERT INTO strategy_package (package_id, name, owner, description, status, created_at, updated_at)
        VALUES ('p', 'P', 'o', '', 'running', now(), now());
      INSERT INTO package_version VALUES ('v', 'p', 1, 'P', 'o', NULL, '', '{}', '1', '{youtube}', now(), now());
      INSERT INTO subscription_account (account_id, package_id, account_url, account_name, source_key, platform,
        category_l1, category_l2, category_l3, version_id, status, created_at)
        VALUES ('a', 'p', 'url', 'Entered', 'key', 'youtube', '', '', '', 'v', 'published', now());
      INSERT INTO schedule_policy VALUES ('s', 'p', 'account', 'a', 'youtube', 'high', 'active', NULL, 7);
      INSERT INTO task VALUES ('t', 's', 'p', 'account', 'a', 'youtube', 'running', now(), 2, 0, 7);
      INSERT INTO run_lease VALUES ('r1', 't', 1, 'v', 'w', now(), 600, now(), 'expired'),
        ('r2', 't', 2, 'v', 'w', now(), 600, now() + interval '10 minutes', NULL);
      INSERT INTO worker_lane VALUES ('w', 'youtube', 'account', now())`);
    for (const { sql } of migrations.slice(first)) await tx.runScript(sql);

    expect(await tx.query('SELECT * FROM served_kinds(now())')).toEqual([kind('youtube', 'account')]);
    await tx.query("UPDATE run_lease SET outcome = 'released' WHERE outcome IS NULL");
    expect(
      await tx.query(`SELECT label, is_sample, released_attempts, outcome FROM source
        JOIN schedule_policy USING (source_id) JOIN task USING (source_id) JOIN run_lease USING (task_id) ORDER BY run_id`),
    ).toEqual(
      ['expired', 'released'].map((outcome) => ({ label: 'Entered', is_sample: false, released_attempts: 0, outcome })),
    );
    await expect(tx.query('DELETE FROM package_version')).rejects.toThrow('immutable');
    throw rollBack;
  });
  await expect(upgrade).rejects.toBe(rollBack);
});

describe("an account's name", () => {
  const accountPackage = async () => {
    const pack = await publishedPackage(service, {
      accounts: [{ url: 'https://www.youtube.com/@c', name: 'Entered' }],
    });
    const [account] = pack.sources;
    const path = `/accounts/${account.source_id}`;
    return { pack, account, path, nameNow: async () => (await service.get(path)).account_name };
  };

  test('follows the newest live, valid report', async () => {
    const { pack, account, nameNow } = await accountPackage();
    const now = clock.now().getTime();
    const first = report((await lease())[0], now - HOUR, { account_name: 'First' });
    await deliver(first);
    expect(await nameNow()).toBe('First');
    const second = report(account, now, { account_name: ' Second\n name ' });
    await deliver({ ...second, revision: 2 }, { ...second, account_name: 'Superseded' });
    const other = (overrides) => report(account, now + 1000, { account_name: 'Wrong', ...overrides });
    await deliver(
      first,
      { ...first, revision: 2 },
      { ...second, account_name: 'Superseded' },
      other({ account_name: ' ' }),
      other({ status: 'voided' }),
      other({ package_id: 'pkg_other' }),
      other({ started_at: new Date(now + HOUR).toISOString() }),
    );
    await applyReports(service.context, [record(other({}), { origin: 'backfill' })]);
    expect(await nameNow()).toBe('Second name');
    expect(await service.list(`${pack.path}/accounts?keyword=second`)).toHaveLength(1);

    await deliver(other({ account_name: '🏀'.repeat(300) }));
    expect(await nameNow()).toBe('🏀'.repeat(200));
  });

  test('opens no draft and enters no version, and gives way to a published rename until the next run', async () => {
    const { pack, account, path, nameNow } = await accountPackage();
    const publish = async (change) => {
      await service.ok('PATCH', path, change);
      await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    };
    await deliver(report(account, clock.now(), { account_name: 'Reported' }));
    expect(await service.get(pack.path)).toMatchObject({ has_draft: false });
    await publish({ category_l3: 'Other' });
    expect(await nameNow()).toBe('Reported');
    const versions = await service.context.db.query({
      text: 'SELECT fields FROM version_source WHERE package_id = $1',
      values: [pack.id],
    });
    expect(versions.map(({ fields }) => fields.account_name)).toEqual(['Entered', 'Entered']);

    await publish({ account_name: 'Renamed' });
    expect(await nameNow()).toBe('Renamed');
    clock.advance(MINUTE);
    await deliver(report(account, clock.now(), { account_name: 'Reported' }));
    expect(await nameNow()).toBe('Reported');
  });
});

describe('judging for a crawler', () => {
  async function publishRules(pack, business_rules) {
    await service.ok('PATCH', pack.path, { rules: { business_rules } });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  }
  async function leasedWith(business_rules) {
    const pack = await publishedPackage(service, { queries: ['a'] });
    if (business_rules) await publishRules(pack, business_rules);
    const [task] = await lease();
    return { pack, task };
  }
  const RULES = {
    blacklist: { enabled: true, words: ['博彩'] },
    popularity: { enabled: true, min_views: 10, when_unknown: 'reject' },
  };
  const inShort = ({ result, steps }) => [result, ...steps.map((step) => step.reason_code ?? step.stage)].join(' ');

  test('goes by the leased version, and its steps make a report that counts', async () => {
    const { pack, task } = await leasedWith(RULES);
    await publishRules(pack, { popularity: { min_views: 1000 } });
    for (const target of [{ url: videoUrl(21) }, { platform: 'youtube', author_id: 'Banned' }])
      await service.ok('POST', '/blocked-videos', { ...target, reason: 'A complaint', confirm: true });
    const cases = [
      [{ title: 'a', view_count: 10 }, 'pass canonicalized RULE_MET RULE_MET'],
      [{ title: '体育博彩' }, 'reject canonicalized BLACKLISTED'],
      [{ view_count: 0 }, 'reject canonicalized TOO_FEW_VIEWS'],
      [{ title: 'a' }, 'needs_details'],
      [{ title: 'a', view_count: '10', tags: 7 }, 'needs_details'],
      [{ title: 'a', view_count: -1, is_complete: true }, 'reject canonicalized RULE_MET VIEWS_UNKNOWN'],
      [{ view_count: 10, is_complete: true }, 'pass canonicalized TEXT_UNKNOWN RULE_MET'],
      [{ url: 'https://www.youtube.com/@club' }, 'reject NO_CONTENT_URL'],
      [{ url: 'https://youtu.be/v0000000021' }, 'reject BLOCKED'],
      [{ author_id: '@banned' }, 'reject BLOCKED'],
      [{ title: 'a', view_count: 10, author_id: null }, 'needs_details'],
    ];
    const known = cases.map(([fields], index) => ({ url: videoUrl(30 + index), author_id: 'club', ...fields }));
    const verdicts = await client().judge(task.run_id, known);
    expect(verdicts.map(inShort)).toEqual(cases.map(([, expected]) => expected));
    expect(verdicts.map(({ url }) => url)).toEqual(known.map(({ url }) => url));
    expect(verdicts[1].steps[1]).toMatchObject({ rule_id: 'blacklist', rule_version: task.rule_version });

    const candidates = verdicts.map(({ steps }, index) => ({ ...known[index], candidate_id: `${index}`, steps }));
    await send(service, report(task, clock.now(), { status: 'filtered', candidates }));
    expect(await service.list(`${pack.path}/task-runs`)).toMatchObject([
      { candidate_count: 11, canonical_count: 5, business_pass_count: 2 },
    ]);
  });

  test('takes as many candidates as a report, and names what it refuses', async () => {
    const { task } = await leasedWith();
    const many = Array.from({ length: 5000 }, (_, index) => ({ url: videoUrl(1000 + index), author_id: 'club' }));
    const verdicts = await client().judge(task.run_id, many);
    expect(verdicts.map(inShort)).toEqual(many.map(() => 'pass canonicalized NO_RULES_ENABLED'));
    expect(await client().judge(task.run_id, [])).toEqual([]);

    await expect(client().judge(task.run_id, [...many, many[0]])).rejects.toThrow(/candidates.*5000/);
    await expect(client().judge(task.run_id, [{ ...many[0], published_at: 'today' }])).rejects.toThrow('published_at');
    await expect(client().judge('nothing', [])).rejects.toMatchObject({ status: 404, code: 'RUN_NOT_FOUND' });
  });

  test('lets other work run meanwhile, and stops when the crawler has left', async () => {
    const { task } = await leasedWith(RULES);
    const left = new AbortController();
    let judged = 0;
    const watched = {
      url: videoUrl(1),
      get title() {
        if (judged++ === 0) setImmediate(() => left.abort(new Error('Left')));
        return 'a long title '.repeat(400);
      },
    };
    const request = { run_id: task.run_id, candidates: Array(5000).fill(watched) };
    const judging = callers.run({ left: left.signal, isPatient: true }, () =>
      judgeCandidates(service.context, request),
    );
    await expect(judging).rejects.toThrow('Left');
    expect(judged).toBeLessThan(5000);
  });
});

describe('the client', () => {
  test('learns where the latest copy of a video is', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b'] });
    const now = clock.now().getTime();
    const wrote = (video, at, media_ref) =>
      report(pack.sources[0], at, { candidates: [{ ...candidate(video, 4, at), media_ref }] });
    const voided = wrote(1, now, 'gone');
    await send(service, wrote(1, now - 3000, 'old'), wrote(1, now - 2000, 'new'), wrote(1, now - 1000), wrote(2, now));
    await send(service, voided, { ...voided, revision: 2, status: 'voided' });
    const [task] = await client().lease({ worker_id: 'w' });
    expect(await client().check(task.run_id, [1, 2, 3].map(videoUrl))).toMatchObject([
      { in_library: true, media_ref: 'new' },
      { in_library: true, media_ref: null },
      { in_library: false, media_ref: null },
    ]);
  });

  test("gives the server's refusals with their code", async () => {
    const refusal = await client()
      .release('a/b?')
      .catch((error) => error);
    expect(refusal).toBeInstanceOf(CrawlbookError);
    expect(refusal).toMatchObject({ status: 404, code: 'RUN_NOT_FOUND', isRetryable: false });
    await expect(client({ token: 'wrong' }).lease({ worker_id: 'w' })).rejects.toMatchObject({ status: 401 });
    await expect(client().report([{ run_id: 'r' }])).rejects.toMatchObject({ status: 400 });
  });
});
