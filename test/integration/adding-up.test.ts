// The rows of every list add up to the total above them, or the answer says what is missing.
import { beforeAll, expect, test } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { sumOf } from '../../core/collections.ts';
import { importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidate, candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const RECENT = ['candidate_count_7d', 'ingested_count_7d', 'ingested_count_yesterday'];
const totalsOf = (rows, names) => Object.fromEntries(names.map((name) => [name, sumOf(rows, (row) => row[name])]));
const remove = (path) => service.ok('DELETE', `${path}?confirm=true`);
const inCategory = (text, category) => ({ text, categories: [category, 'level 2', 'level 3'] });

let mixed, moved;

beforeAll(async () => {
  mixed = await publishedPackage(service, {
    name: 'Mixed',
    queries: [inCategory('dunks', 'ball'), inCategory('stones', 'ice'), inCategory('stale', 'ball')],
    accounts: [{ url: 'https://www.youtube.com/@club', name: 'Club', ...inCategory('', 'ball') }],
  });
  moved = await publishedPackage(service, {
    name: 'Moved',
    queries: [inCategory('skates', 'ice'), inCategory('serves', 'ball')],
  });
  const gone = await publishedPackage(service, {
    name: 'Gone',
    queries: [inCategory('sleds', 'ice'), inCategory('skis', 'ice')],
  });
  const run = (source, daysAgo, firstVideo, ingested) => {
    const at = service.clock.now().getTime() - daysAgo * DAY;
    return report(source, at, {
      candidates: [...candidates(firstVideo, ingested, 4, at), ...candidates(firstVideo + 50, 1, 1, at)],
    });
  };
  const [dunks, stones, stale, club] = mixed.sources;
  const now = service.clock.now().getTime();
  const waiting = candidate(90, 2, now);
  waiting.steps.pop();
  await send(
    service,
    run(dunks, 0, 0, 10),
    run(stones, 1, 100, 3),
    run(stale, 7, 200, 1),
    run(club, 1, 300, 4),
    run(moved.sources[0], 6, 400, 5),
    run(gone.sources[0], 0, 500, 7),
    { ...run(dunks, 0, 100, 2), run_id: 'repeats' },
    report(dunks, now, { status: 'filtered', candidates: [waiting] }),
    report(dunks, now, { counts: { candidate_count: 30, asset_write_count: 23 } }),
  );
  await remove(`/accounts/${club.source_id}`);
  for (const query of [stale, moved.sources[0], gone.sources[0]]) await remove(`/queries/${query.source_id}`);
  await service.ok('POST', `${gone.path}/pause`, { confirm: true });
  await remove(gone.path);
  await importFile(service, mixed, 'queries', `${QUERY_HEADER}\ndrafted,youtube,normal,7,ice,level 2,level 3`);
  await service.sync();
});

test("packages' shares add up to each category, also where a package's only source in it was deleted", async () => {
  const sharesIn = (category) => service.list(`/strategy-packages?category_l1=${category}&page_size=1`);
  const categories = await service.list('/overview/categories');
  expect(categories.map((category) => category.ingested_count_7d)).toEqual([37, 8]);
  for (const category of categories) {
    const shares = (await sharesIn(category.category_l1)).map((pack) => pack.in_category);
    expect(category).toMatchObject(totalsOf(shares, [...RECENT, 'query_count', 'account_count']));
  }
  expect(await sharesIn('ice')).toMatchObject([
    { name: 'Moved', ingested_count_7d: 5, in_category: { ingested_by_day: [5, 0, 0, 0, 0, 0, 0], query_count: 0 } },
    { name: 'Mixed', ingested_count_7d: 40, in_category: { ingested_count_7d: 3, query_count: 2 } },
  ]);
  expect((await service.list('/strategy-packages')).map((pack) => pack.in_category)).toEqual([null, null]);
});

test('sources and deleted sources add up to their package, and to the overview', async () => {
  const deleted = (filter = '') => service.list(`/sources?only_deleted=true&page_size=1&${filter}`);
  const allOf = async (filter = '') => [...(await service.list(`/sources?${filter}`)), ...(await deleted(filter))];
  for (const pack of [mixed, moved]) {
    expect(await service.get(pack.path)).toMatchObject(totalsOf(await allOf(`package_id=${pack.id}`), RECENT));
  }
  expect(await service.get('/overview')).toMatchObject(totalsOf(await allOf(), RECENT));
  // Neither the one that last ran before these days, nor that of the deleted package.
  expect(await deleted()).toMatchObject([
    { account_name: 'Club', status: 'deleted', ingested_count_7d: 4 },
    { query_text: 'skates', status: 'deleted', ingested_count_7d: 5 },
  ]);
  expect(await deleted('category_l1=ice')).toMatchObject([{ query_text: 'skates' }]);
});

test('the library total says how many ingested videos no report named', async () => {
  expect(await service.get('/overview')).toMatchObject({ library_total: 30, undeduplicated_total: 23 });
  expect(await service.list('/overview/categories')).toMatchObject([
    { category_l1: 'ball', library_total: 15, undeduplicated_total: 23 },
    { category_l1: 'ice', library_total: 15, undeduplicated_total: 0 },
  ]);
});

test("a list's counts are its lengths, and with those of counts-only runs they are the figures", async () => {
  const days = 'from=2026-03-09&to=2026-03-10';
  const { counts } = await service.get(`${mixed.path}/videos?${days}&with_counts=true&page_size=1`);
  expect(counts).toEqual({
    listed: { ingested: 17, duplicate: 2, written: 19, pending: 1, dropped: 4, all: 24 },
    counts_only: { ingested: 23, duplicate: 0, written: 23, pending: 0, dropped: 7, all: 30 },
  });
  for (const [status, count] of Object.entries(counts.listed)) {
    expect(await service.list(`${mixed.path}/videos?${days}&status=${status}`), status).toHaveLength(count);
  }
  expect(await service.get(`${mixed.path}/metrics?${days}`)).toMatchObject({
    candidate_count: 24 + 30,
    asset_write_count: 19 + 23,
    ingested_count: 17 + 23,
  });
  expect((await service.get('/task-runs/repeats/videos?with_counts=true')).counts).toMatchObject({
    listed: { ingested: 0, duplicate: 2, all: 3 },
    counts_only: { all: 0 },
  });
});

test("periods, paused sources and drafts add up to a package's sources", async () => {
  const { periods, paused, draft, source_count } = await service.get(`${mixed.path}/period-distribution`);
  expect([source_count, draft]).toEqual([2, { source_count: 1, query_count: 1, account_count: 0 }]);
  expect(await service.get(mixed.path)).toMatchObject(
    totalsOf([...periods, paused, draft], ['query_count', 'account_count']),
  );
});
