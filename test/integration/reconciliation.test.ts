import { beforeAll, describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../../core/clock.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const ago = (ms) => service.clock.now().getTime() - ms;
const total = (rows, name) => rows.reduce((sum, row) => sum + row[name], 0);
/** A run that writes videos `first` onward, and drops `dropped` others. */
const run = (source, at, first, written, dropped = 0) =>
  report(source, at, { candidates: [...candidates(first, written, 4, at), ...candidates(9000, dropped, 1, at)] });
const seriesOf = async (query) =>
  Object.fromEntries(
    (await service.get(`/overview/trend?${query}`)).series.map((item) => [item.label, item.ingested_count]),
  );

let balls, water, dunks, goals, barren, club, metrics;

beforeAll(async () => {
  balls = await publishedPackage(service, {
    name: 'balls',
    queries: ['dunks', { text: 'goals', platform: 'tiktok', categories: ['体育', '球类', '足球'] }, 'barren'],
    accounts: [{ url: 'https://www.youtube.com/@club_q7' }],
  });
  water = await publishedPackage(service, {
    name: 'water',
    queries: [{ text: 'surf', categories: ['户外', '水上', '冲浪'] }],
  });
  [dunks, goals, barren, club] = balls.sources;
  await send(
    service,
    run(dunks, ago(30 * DAY), 500, 7),
    run(dunks, ago(2 * DAY), 0, 4, 6),
    run(goals, ago(DAY), 2, 5),
    run(goals, ago(DAY - HOUR), 0, 0),
    run(barren, ago(DAY), 0, 0),
    report(dunks, ago(DAY), { status: 'failed', error_code: 'BLOCKED' }),
    run(club, ago(DAY - HOUR), 6, 4, 1),
    run(club, ago(3 * HOUR), 20, 1),
    run(water.sources[0], ago(0), 20, 2),
  );
  metrics = await service.get(`${balls.path}/metrics`);
});

describe("a package's 7 days", () => {
  it('equal the sum of its days, of its sources, and of Queries plus accounts', async () => {
    expect(metrics).toMatchObject({ candidate_count: 21, asset_write_count: 14, ingested_count: 11 });
    const { query, account } = await service.get(`${balls.path}/contribution`);
    expect([query, account]).toMatchObject([
      { ingested_count: 7, source_count: 3 },
      { ingested_count: 4, source_count: 1 },
    ]);
    const ofEachSource = await Promise.all(
      balls.sources.map(({ source_id, query_id }) =>
        service.get(`/${query_id ? 'queries' : 'accounts'}/${source_id}/metrics`),
      ),
    );
    for (const rows of [
      await service.list(`${balls.path}/daily`),
      await service.list(`${balls.path}/source-figures?page_size=3`),
      ofEachSource,
      [query, account],
    ]) {
      for (const name of ['candidate_count', 'canonical_count', 'asset_write_count', 'ingested_count'])
        expect(total(rows, name)).toBe(metrics[name]);
    }
  });

  it('equal its runs in SQL, whose writes exceed the distinct videos', async () => {
    const query = `SELECT sum(candidate_count), sum(asset_write_count), sum(ingested_count),
        (SELECT uniqExact(asset_key) FROM asset_attribution WHERE is_primary AND business_day = '2026-03-09')
      FROM task_run WHERE package_id = '${balls.id}' AND business_day >= '2026-03-04'`;
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual([[21, 14, 11, 6]]);
  });

  it('split a day by platform, and count the Queries that had results', async () => {
    expect((await service.list(`${balls.path}/daily`)).at(-2)).toMatchObject({
      platforms: {
        youtube: { candidate_count: 5, ingested_count: 3 },
        tiktok: { ingested_count: 3 },
        instagram: { ingested_count: 0 },
      },
      completed_query_count: 2,
      productive_query_count: 1,
      productive_query_rate: 0.5,
    });
    expect((await service.list(`/queries/${barren.source_id}/daily`)).slice(-2)).toMatchObject([
      { completed_query_count: 1, productive_query_rate: 0 },
      { completed_query_count: 0, productive_query_rate: null },
    ]);
    expect(await service.get(`${balls.path}/metrics?platform=tiktok`)).toMatchObject({ candidate_count: 5 });
  });

  it('compare yesterday with the day before, never with today', async () => {
    expect(await service.get(`${balls.path}/daily-summary`)).toMatchObject({
      ingested_count_7d: 11,
      ingested_count_today: 1,
      ingested_count_yesterday: 6,
      day_over_day: 0.5,
    });
  });
});

describe('the overview', () => {
  it('stacks the same days by package, category and platform', async () => {
    expect(await seriesOf('by=package')).toEqual({ balls: [0, 0, 0, 0, 4, 6, 1], water: [0, 0, 0, 0, 0, 0, 2] });
    expect(await seriesOf('by=category')).toEqual({ 体育: [0, 0, 0, 0, 4, 6, 1], 户外: [0, 0, 0, 0, 0, 0, 2] });
    expect(await seriesOf('by=platform')).toEqual({ youtube: [0, 0, 0, 0, 4, 3, 3], tiktok: [0, 0, 0, 0, 0, 3, 0] });
  });

  it.each(['package', 'category'])("shows today by Singapore's hours and %s", async (by) => {
    const { periods, current_period, series } = await service.get(`/overview/trend?interval=hour&by=${by}`);
    expect([periods.length, current_period]).toEqual([24, '2026-03-10T12:00:00.000+08:00']);
    expect(series.map(({ ingested_count }) => ingested_count.findIndex(Boolean))).toEqual([9, 12]);
  });

  it('has categories that add up to it, the library total too', async () => {
    const [overview, categories] = [
      await service.get('/overview'),
      await service.list('/overview/categories?page_size=1'),
    ];
    expect(categories).toMatchObject([
      { category_l1: '体育', library_total: 18, query_count: 3, account_count: 1, running_package_count: 1 },
      { category_l1: '户外', library_total: 1, ingested_count_today: 2 },
    ]);
    for (const name of ['library_total', 'ingested_count_7d', 'candidate_count_7d'])
      expect(total(categories, name)).toBe(overview[name]);
  });

  it('counts failures by code for engineers', async () => {
    expect(await service.get('/monitoring')).toMatchObject({
      log_lag: { scheduler: 0, warehouse: 0 },
      rollup_age_seconds: 0,
      due_task_count: 5,
      failures: [{ error_code: 'BLOCKED', run_count: 1 }],
    });
  });

  it("distributes videos by a source's current category, and keeps a deleted source's figures", async () => {
    await service.ok('PATCH', `/queries/${dunks.source_id}`, { category_l3: '扣篮' });
    await service.ok('POST', `${balls.path}/publish`, { confirm: true });
    await service.ok('PATCH', `/queries/${goals.source_id}`, { schedule_period: -1 });
    const { ingested_count, category_l3 } = await service.get('/overview/distribution?span=all_time&category_l1=体育');
    expect([ingested_count, ...category_l3.items.map((item) => `${item.path.at(-1)} ${item.ingested_count}`)]).toEqual([
      18,
      '扣篮 11',
      '篮球 4',
      '足球 3',
    ]);
    expect((await service.list(`${balls.path}/source-figures`)).filter((row) => row.is_deleted)).toMatchObject([
      { label: 'goals', ingested_count: 3 },
    ]);
    expect(await service.get(`${balls.path}/metrics`)).toMatchObject({ ingested_count: 11 });
  });
});

it('stages that a run did not report stay null in every sum with it, and nowhere else', async () => {
  const { library_total } = await service.get('/overview');
  await send(
    service,
    report(club, ago(0), { counts: { candidate_count: 10, canonical_count: 8, asset_write_count: 2 } }),
  );
  const after = await service.get(`${balls.path}/metrics`);
  expect(after).toMatchObject({
    canonical_count: 29,
    business_pass_count: null,
    ingested_count: 13,
    undeduplicated_count: 2,
  });
  expect(after.losses).toMatchObject({
    not_canonical: 2,
    rejected_by_rules: null,
    already_in_package: 3,
    unexplained: 13,
  });
  expect((await service.list(`${balls.path}/daily`)).slice(-2).map((day) => day.business_pass_count)).toEqual([
    9,
    null,
  ]);
  expect((await service.get('/overview')).library_total).toBe(library_total);
});

it('a deleted package leaves the overview, but its videos stay in the library', async () => {
  const before = await service.get('/overview');
  await service.ok('POST', `${water.path}/pause`, { confirm: true });
  await service.ok('DELETE', `${water.path}?confirm=true`);
  expect(await service.get('/overview')).toMatchObject({
    ingested_count_7d: total(await service.list('/strategy-packages'), 'ingested_count_7d'),
    ingested_count_today: before.ingested_count_today - 2,
    library_total: before.library_total,
  });
  expect(Object.keys(await seriesOf('by=package'))).toEqual(['balls']);
});
