import { beforeAll, describe, expect, test, vi } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { searchSources } from '../../warehouse/read/lists.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const FIGURES = ['candidate_count_7d', 'ingested_count_7d', 'ingest_rate_7d', 'ingested_count_yesterday'];

let videos = 0;
function run(source, daysAgo, fetched, ingested) {
  const at = clock.now().getTime() - daysAgo * DAY - HOUR;
  videos += 100;
  return report(source, at, {
    candidates: [...candidates(videos, ingested, 4, at), ...candidates(videos + 50, fetched - ingested, 1, at)],
  });
}

const nameOf = (item) => item.query_text ?? item.account_name ?? item.name;
const names = async (path) => (await service.list(path)).map(nameOf).join(' ');
const bulk = (body) => service.ok('POST', '/sources:bulk-update', body);

let [big, small, dry, idle] = [];
let source;

beforeAll(async () => {
  const accounts = [{ url: 'https://www.youtube.com/@club', name: 'club' }];
  big = await publishedPackage(service, { name: 'big', queries: ['never', 'rich', 'noisy', 'stale'], accounts });
  const categories = ['ice', 'b', 'c'];
  small = await publishedPackage(service, { name: 'small', queries: [{ text: 'pure', categories }, 'young'] });
  dry = await publishedPackage(service, { name: 'dry', queries: ['barren', 'edge'] });
  idle = await publishedPackage(service, { name: 'idle', queries: ['unused'] });
  source = Object.fromEntries([big, small, dry].flatMap((pack) => pack.sources).map((one) => [nameOf(one), one]));
  await send(
    service,
    run(source.rich, 2, 10, 6),
    run(source.rich, 1, 2, 1),
    run(source.noisy, 0, 40, 2),
    run(source.stale, 29, 5, 5),
    run(source.club, 1.01, 8, 4),
    run(source.pure, 3, 3, 3),
    run(source.young, 4, 9, 0),
    run(source.barren, 40, 5, 0),
    run(source.barren, 5, 20, 0),
    run(source.edge, 30, 5, 5),
  );
});

describe('sorting', () => {
  test.each([
    ['sort=candidate_count_7d', 'noisy barren rich young club pure stale edge never unused'],
    ['sort=ingested_count_7d', 'rich club pure noisy stale young barren edge never unused'],
    ['sort=ingested_count_7d&order=asc', 'stale young barren edge never unused noisy pure club rich'],
    ['sort=ingest_rate_7d', 'pure rich club noisy young barren never stale edge unused'],
    ['sort=ingest_rate_7d&order=asc', 'young barren noisy club rich pure never stale edge unused'],
    ['sort=ingested_count_yesterday', 'club rich noisy stale pure young barren edge never unused'],
    ['sort=last_run&order=asc', 'edge stale barren young pure club rich noisy never unused'],
    ['order=desc', 'unused edge barren young pure club stale noisy rich never'],
    ['sort=ingested_count_7d&source_type=account', 'club'],
    ['sort=candidate_count_7d&keyword=u', 'young club pure unused'],
    ['sort=candidate_count_7d&category_l1=ice', 'pure'],
  ])('sources with %s', async (query, expected) => {
    for (const size of [1, 3, 50]) expect(await names(`/sources?${query}&page_size=${size}`)).toBe(expected);
  });

  test('shows the figures that an unsorted list does', async () => {
    const byName = (items) => Object.fromEntries(items.map((item) => [nameOf(item), item]));
    const unsorted = byName(await service.list(`${big.path}/queries`));
    for (const sort of FIGURES)
      expect(byName(await service.list(`${big.path}/queries?sort=${sort}`))).toEqual(unsorted);
  });

  test.each([
    ['', 'idle dry small big'],
    ['order=asc', 'big small dry idle'],
    ['sort=ingested_count_7d', 'big small idle dry'],
    ['sort=candidate_count_7d&order=asc', 'idle small dry big'],
    ['sort=ingest_rate_7d&order=asc', 'dry big small idle'],
    ['sort=ingested_count_yesterday', 'big idle dry small'],
    ['sort=last_run', 'big small dry idle'],
    ['sort=ingest_rate_7d&category_l1=体育', 'big dry small idle'],
  ])('packages with %s', async (query, expected) => {
    expect(await names(`/strategy-packages?${query}&page_size=1`)).toBe(expected);
  });

  test('puts the packages that need attention before the largest', async () => {
    expect((await service.get(dry.path)).attention_reasons).toEqual(['LOW_INGEST_RATE']);
    expect(await names('/strategy-packages?sort=attention')).toBe('dry big small idle');
  });

  test('refuses an unknown sort or order, and the token of another', async () => {
    for (const path of ['/sources', '/strategy-packages']) {
      const { next_page_token: token } = await service.get(`${path}?sort=ingested_count_7d&page_size=1`);
      for (const query of ['sort=size', 'order=up', `page_token=${token}`, `sort=last_run&page_token=${token}`]) {
        expect((await service.call('GET', `${path}?${query}`)).status, query).toBe(400);
      }
    }
  });

  test("goes on from an earlier release's token", async () => {
    const { source_id, last_run_at } = await service.get(`/queries/${source.barren.source_id}`);
    const cursor = { asOf: clock.now().getTime(), ranAt: Date.parse(last_run_at), source_id };
    const token = Buffer.from(JSON.stringify(cursor)).toString('base64url');
    const { items } = await service.get(`/sources?sort=last_run&page_token=${token}`);
    expect(items.map(nameOf)).toEqual(['stale', 'edge', 'never', 'unused']);
  });
});

describe('the totals of the package list', () => {
  const sumOf = (rows, name) => rows.reduce((sum, row) => sum + row[name], 0);

  test("are the overview's, on any page and under any search, and the rows add up to them", async () => {
    const { items, totals } = await service.get('/strategy-packages?with_totals=true');
    expect(totals).toMatchObject({ candidate_count_7d: 92, ingested_count_7d: 16, ingested_count_today: 2 });
    expect(await service.get('/overview')).toMatchObject(totals);
    for (const name of FIGURES.filter((figure) => figure !== 'ingest_rate_7d')) {
      expect(sumOf(items, name), name).toBe(totals[name]);
    }
    expect(await service.get('/strategy-packages')).toEqual({ items, next_page_token: null });
    for (const query of ['page_size=1', 'keyword=nothing']) {
      expect((await service.get(`/strategy-packages?with_totals=true&${query}`)).totals).toEqual(totals);
    }
  });

  test("are a category's, which the shares add up to", async () => {
    const { items, totals } = await service.get('/strategy-packages?with_totals=true&category_l1=体育');
    const shares = items.map((pack) => pack.in_category);
    expect([totals.ingested_count_7d, sumOf(shares, 'ingested_count_7d')]).toEqual([13, 13]);
    expect(await service.list('/overview/categories')).toContainEqual(expect.objectContaining(totals));
    expect(await service.list('/strategy-packages?category_l1=体育')).toEqual(items);
  });
});

describe('the filter by yield', () => {
  const FRUITLESS = { max_ingested_count: 0, yield_days: 30 };

  test.each([
    ['max_ingested_count=0&yield_days=30', 'barren edge'],
    ['max_ingested_count=0&yield_days=31', 'barren'],
    ['max_ingested_count=0&yield_days=30&include_new=true', 'never young barren edge unused'],
    ['max_ingested_count=0', 'stale barren edge'],
    ['min_ingested_count=4', 'rich club'],
    ['min_ingested_count=2&max_ingested_count=5&yield_days=30', 'stale'],
    ['min_ingested_count=2&max_ingested_count=3&include_new=true', 'noisy pure'],
    ['max_ingested_count=0&keyword=edge', 'edge'],
  ])('%s means the same in every order and in the counts', async (query, expected) => {
    expect(await names(`/sources?${query}&page_size=2`)).toBe(expected);
    const sorted = await names(`/sources?${query}&sort=ingest_rate_7d&page_size=2`);
    expect(sorted.split(' ').sort()).toEqual(expected.split(' ').sort());
    expect((await service.get(`/sources/state-counts?${query}`)).source_count).toBe(expected.split(' ').length);
  });

  test('applies to packages', async () => {
    expect(await names('/strategy-packages?max_ingested_count=0&yield_days=30')).toBe('dry');
    expect(await names('/strategy-packages?max_ingested_count=0&include_new=true')).toBe('idle dry');
    expect(await names('/strategy-packages?min_ingested_count=1&category_l1=体育')).toBe('big');
  });

  test.each([
    { max_ingested_count: null },
    { max_ingested_count: '' },
    { max_ingested_count: -1 },
    { yield_days: 366 },
  ])('refuses %o', async (filter) => {
    const body = { filter, changes: { status: 'paused' }, confirm: true };
    expect((await service.call('POST', '/sources:bulk-update', body)).status).toBe(400);
  });

  test('pauses what the list showed, and says how many were too new to tell', async () => {
    const request = { filter: FRUITLESS, changes: { status: 'paused' } };
    const tried = await bulk({ ...request, dry_run: true });
    expect(tried).toMatchObject({ matched_count: 2, changed_count: 2, too_new_count: 3 });
    const withNew = { ...FRUITLESS, include_new: true, package_id: small.id };
    expect(await bulk({ ...request, filter: withNew, dry_run: true })).toMatchObject({
      matched_count: 1,
      too_new_count: 1,
    });

    await send(service, run(source.edge, 10, 1, 1));
    const stale = await service.call('POST', '/sources:bulk-update', {
      ...request,
      fingerprint: tried.fingerprint,
      confirm: true,
    });
    expect(stale.body.error.code).toBe('SELECTION_CHANGED');
    await bulk({ ...request, confirm: true });
    expect(await names('/sources?status=paused')).toBe('barren');
  });
});

describe('turning pages while figures move', () => {
  const anotherProcess = () => ({ ...service.context, clickhouse: { ...service.context.clickhouse } });

  async function readOn(path, first) {
    const seen = first.items.map(nameOf);
    for (let page = first; page.next_page_token; seen.push(...page.items.map(nameOf))) {
      page = await service.get(`${path}&page_token=${page.next_page_token}`);
    }
    return seen.join(' ');
  }

  test('gives each source and package once, through new runs, a revision and midnight', async () => {
    const leading = run(source.young, 0, 30, 30);
    await send(service, leading);
    const paths = ['/sources', '/strategy-packages'].map((path) => `${path}?sort=ingested_count_7d&page_size=2`);
    const before = await Promise.all(paths.map(names));
    clock.advance(24 * HOUR - ((clock.now().getTime() + 8 * HOUR) % DAY) - MINUTE);
    const firsts = await Promise.all(paths.map((path) => service.get(path)));

    clock.advance(2 * MINUTE);
    const voided = { ...leading, revision: 2, status: 'voided' };
    await send(service, voided, run(source.never, 0, 40, 40), run(source.edge, 0, 45, 45));
    expect(await Promise.all(paths.map((path, index) => readOn(path, firsts[index])))).toEqual(before);
    expect(await Promise.all(paths.map(names))).toEqual([
      'edge never rich club pure noisy stale young barren unused',
      'big dry small idle',
    ]);
    expect(await names('/sources?sort=ingested_count_yesterday')).toMatch(/^edge never noisy rich/);
  });

  test('keeps the order on a process that did not serve the first page', async () => {
    const first = await service.get('/sources?sort=candidate_count_7d&page_size=2');
    const before = await names('/sources?sort=candidate_count_7d');
    clock.advance(MINUTE);
    await send(service, run(source.stale, 0, 49, 0), run(idle.sources[0], 0, 49, 0));
    const rest = await searchSources(anotherProcess(), {
      sort: 'candidate_count_7d',
      page_size: 50,
      page_token: first.next_page_token,
    });
    expect([...first.items, ...rest.items].map(nameOf).join(' ')).toBe(before);
  });

  test('keeps the order by last run there too, whatever was undone, voided or revised', async () => {
    const queries = ['latest', 'undone', 'restored', 'voided later', 'restored later', 'moved later'];
    const pack = await publishedPackage(service, { queries });
    const runs = pack.sources.map((one, index) => run(one, index + 1, 1, 0));
    const [, , restored, voidedLater, restoredLater, movedLater] = runs;
    const revised = (one, revision, status = one.status) => ({ ...one, revision, status });
    const { batch_id } = await service.ok('POST', '/backfills', ndjson([run(pack.sources[1], 0, 1, 0)]));
    await send(
      service,
      ...runs,
      revised(restored, 2, 'voided'),
      revised(restored, 3),
      revised(restoredLater, 2, 'voided'),
    );
    await service.ok('POST', `/backfills/${batch_id}/undo`, { confirm: true, reason: 'wrong file' });
    await service.sync();
    const first = await service.get(`/sources?package_id=${pack.id}&sort=last_run&page_size=1`);

    clock.advance(MINUTE);
    const moved = { ...run(pack.sources[5], 0, 1, 0), run_id: movedLater.run_id, revision: 2 };
    await send(service, revised(voidedLater, 2, 'voided'), revised(restoredLater, 3), moved);
    const search = { package_id: pack.id, sort: 'last_run', page_size: 50, page_token: first.next_page_token };
    const elsewhere = anotherProcess();
    const asked = vi.spyOn(elsewhere.clickhouse, 'query');
    const [rest] = await Promise.all([searchSources(elsewhere, search), searchSources(elsewhere, search)]);
    const order = ['latest', 'undone', 'restored', 'voided later', 'moved later', 'restored later'];
    expect([...first.items, ...rest.items].map(nameOf)).toEqual(order);

    // The page is polled, and its order is made only once.
    expect((await searchSources(elsewhere, search)).items.map(nameOf)).toEqual(order.slice(1));
    expect(asked.mock.calls.filter(([, parameters]) => parameters?.as_of)).toHaveLength(1);
  });
});

test('a list by yield follows the runs that come and go after it was first asked for', async () => {
  const pack = await publishedPackage(service, { queries: ['first', 'second', 'third'] });
  const [first, second] = pack.sources;
  const filters = ['max_ingested_count=0', 'max_ingested_count=0&include_new=true', 'min_ingested_count=1'];
  const lists = () => Promise.all(filters.map((filter) => names(`/sources?package_id=${pack.id}&${filter}`)));
  await send(service, run(first, 20, 5, 0));
  expect(await lists()).toEqual(['first', 'first second third', '']);
  const fruitful = run(first, 0, 5, 5);
  await send(service, fruitful, run(second, 20, 5, 0));
  expect(await lists()).toEqual(['second', 'second third', 'first']);
  await send(service, { ...fruitful, revision: 2, status: 'voided' });
  expect(await lists()).toEqual(['first second', 'first second third', '']);
});

test("a package's counts and categories follow its sources", async () => {
  const accounts = [{ url: 'https://www.youtube.com/@kept', categories: ['a', 'b', 'c'] }];
  const pack = await publishedPackage(service, { queries: ['moved', 'deleted'], accounts });
  const [moved, deleted] = pack.sources;
  const expectPackage = async (expected) => expect(await service.get(pack.path)).toMatchObject(expected);
  await expectPackage({ query_count: 2, account_count: 1, categories: ['a', '体育'], sports: ['c', '篮球'] });
  await service.ok('PATCH', `/queries/${moved.source_id}`, { category_l1: 'ice', platform: 'tiktok' });
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  await expectPackage({ query_count: 2, categories: ['a', 'ice', '体育'], platforms: ['tiktok', 'youtube'] });
  await service.ok('DELETE', `/queries/${deleted.source_id}?confirm=true`);
  await expectPackage({ query_count: 1, account_count: 1, categories: ['a', 'ice'] });
});
