import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { LIBRARY_SORTS, TEXT_SORTS } from '../../core/contracts/library.ts';
import { runCli } from '../support/cli.ts';
import { START } from '../support/clock.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, report, send, videoUrl } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const service = useService();
const NOW = Date.parse(START);
const AWKWARD = '=SUM(1,"2")\r\n100%_\\ it\'s {a: String} 🏀';

const VIDEOS = {
  1: {
    ...{ title: 'NBA 篮球集锦 Top Dunks', author: '体育频道', author_id: '@sports', description: 'The Best of 2025' },
    ...{ duration_seconds: 90.5, width: 1920, height: 1080, view_count: 5e12, like_count: 7, language: 'zh-Hans' },
    ...{ tags: ['Dunk', '篮球'], categories: ['Sports'], availability: 'public', age_limit: 0, is_live: false },
    ...{ media_bytes: 1000, media_ref: 'youtube/1.mp4', attributes: { licence: 'cc=by' } },
    published_at: '2025-06-01T00:00:00+08:00',
  },
  2: { title: 'ÉCOLE de Баскетбол', author: 'Dunk Lab', duration_seconds: 30, view_count: 0, language: 'zhx' },
  3: { title: AWKWARD, author: '@home', tags: [], duration_seconds: 30, is_live: true, media_bytes: 24 },
  4: { title: undefined },
  5: { title: '足球 top goals', language: 'ZH', published_at: '2025-05-31T23:59:59+08:00', view_count: 10 },
};
const keyOf = (video) => `youtube:v${String(video).padStart(10, '0')}`;
const numbersOf = (videos) => videos.map(({ asset_key }) => Number(asset_key.slice(-10)));
const written = (videos, at) => ({
  candidates: videos.map((video) => ({ ...candidate(video, 4, at), ...VIDEOS[video] })),
});
const search = (filters) => new URLSearchParams(filters).toString();
const download = async (query) => (await service.call('GET', `/library:export?${search(query)}`)).bytes;
const linesOf = (bytes) => String(bytes).split('\n').slice(0, -1).map(JSON.parse);
const readParquet = (bytes) => parquetReadObjects({ file: new Uint8Array(bytes).buffer, compressors });

let balls, goals;
beforeAll(async () => {
  balls = await publishedPackage(service, { name: 'Balls', queries: ['篮球', 'dunk'] });
  goals = await publishedPackage(service, { name: 'Goals', queries: ['goal'] });
  await send(
    service,
    report(balls.sources[0], NOW - DAY, written([1, 2], NOW - DAY)),
    report(balls.sources[1], NOW, written([3, 4], NOW)),
    report(goals.sources[0], NOW, written([1, 5], NOW)),
    report(goals.sources[0], NOW, { candidates: [candidate(6, 1, NOW)] }),
  );
});
afterEach(() => vi.restoreAllMocks());

test.each([
  [{}, [1, 2, 3, 4, 5]],
  [{ keyword: '', language: '' }, [1, 2, 3, 4, 5]],
  [{ keyword: '篮球' }, [1]],
  [{ keyword: '球' }, [1, 5]],
  [{ keyword: 'dUNK' }, [1, 2]],
  [{ keyword: 'top\u3000频道' }, [1]],
  [{ keyword: 'dunks体育' }, []],
  [{ keyword: 'école бАСКЕТ' }, [2]],
  [{ keyword: "%_\\ it's {a: 🏀" }, [3]],
  [{ keyword: '_' }, [3]],
  [{ description: 'best 2025' }, [1]],
  [{ author: 'Dunk Lab' }, [2]],
  [{ author_id: '@sports', availability: 'public', platform: 'youtube' }, [1]],
  [{ platform: 'tiktok' }, []],
  [{ language: 'zh' }, [1, 5]],
  [{ tag: 'dunk', category: 'SPORTS', attribute: 'licence=cc=by' }, [1]],
  [{ attribute: 'licence=' }, []],
  [{ min_view_count: 0 }, [1, 2, 5]],
  [{ min_duration_seconds: 30, max_duration_seconds: 90.4 }, [2, 3]],
  [{ is_live: false }, [1]],
  [{ has_media: false }, [2, 3, 4, 5]],
  [{ is_sample: true }, []],
  [{ is_sample: false }, [1, 2, 3, 4, 5]],
  [{ to: '2026-03-09' }, [1, 2]],
  [{ from: '2026-03-10' }, [3, 4, 5]],
  [{ published_from: '2025-06-01' }, [1]],
  [{ published_to: '2025-05-31' }, [5]],
])('the list, its totals and the export agree on %j', async (filters, expected) => {
  expect(numbersOf(await service.list(`/library?sort=asset_key&${search(filters)}`))).toEqual(expected);
  expect((await service.get(`/library:totals?${search(filters)}`)).video_count).toBe(expected.length);
  expect(numbersOf(linesOf(await download({ ...filters, format: 'ndjson' })))).toEqual(expected);
});

test('a keyword may have as many words as fit', async () => {
  const keyword = Array.from({ length: 250 }, (_, index) => String.fromCodePoint(0x4e00 + index)).join(' ');
  expect(await service.list(`/library?${search({ keyword })}`)).toEqual([]);
  expect(await download({ keyword, format: 'ndjson' })).toHaveLength(0);
});

test('a package or a source has the videos that it wrote', async () => {
  const found = async (filters) => numbersOf(await service.list(`/library?sort=asset_key&${search(filters)}`));
  expect(await found({ package_id: goals.id })).toEqual([1, 5]);
  expect(await found({ source_id: balls.sources[1].source_id })).toEqual([3, 4]);
  expect((await service.call('GET', '/library?package_id=none')).status).toBe(404);
});

test('totals say how many videos they could not add', async () => {
  expect(await service.get('/library:totals')).toEqual({
    ...{ video_count: 5, duration_seconds: 150.5, unknown_duration_count: 2 },
    ...{ media_bytes: 1024, unknown_size_count: 3 },
  });
});

test.each(LIBRARY_SORTS)('pages by %s have each video once, with unknown values last', async (sort) => {
  const all = await service.list('/library?sort=asset_key');
  const valueOf = (video) => (TEXT_SORTS.includes(sort) ? video[sort].toLowerCase() : video[sort]);
  const [known, unknown] = [all.filter((video) => video[sort] !== null), all.filter((video) => video[sort] === null)];
  for (const [order, sign] of Object.entries({ asc: 1, desc: -1 })) {
    const sorted = known.toSorted((a, b) => sign * ((valueOf(a) > valueOf(b)) - (valueOf(a) < valueOf(b))));
    expect(await service.list(`/library?sort=${sort}&order=${order}&page_size=2`)).toEqual([...sorted, ...unknown]);
  }
});

test('a token of another order is refused', async () => {
  const { next_page_token } = await service.get('/library?page_size=1');
  const { body } = await service.call('GET', `/library?sort=view_count&page_token=${next_page_token}`);
  expect(body.error.code).toBe('INVALID_PAGE_TOKEN');
});

test('a record has the fields, and the packages and sources that wrote the video', async () => {
  const writer = (pack, source_label) => ({
    package_id: pack.id,
    package_name: pack.name,
    sources: [{ source_id: pack.sources[0].source_id, source_label }],
  });
  expect(await service.get(`/library/${keyOf(1)}`)).toMatchObject({
    ...VIDEOS[1],
    published_at: expect.stringMatching(/^2025-06-01T00:00:00.*\+08:00$/),
    is_blocked: false,
    is_sample: false,
    packages: [writer(balls, '篮球'), writer(goals, 'goal')],
  });
  expect(await service.get(`/library/${keyOf(4)}`)).toMatchObject({ title: null, tags: null, view_count: null });
  expect((await service.call('GET', `/library/${keyOf(6)}`)).body.error.code).toBe('NOT_IN_LIBRARY');
});

describe('an export', () => {
  test('as NDJSON has the items of the list, and is audited', async () => {
    const query = { sort: 'view_count', package_id: balls.id };
    const exported = linesOf(await download({ ...query, format: 'ndjson' }));
    expect(exported).toEqual(await service.list(`/library?${search(query)}`));
    expect((await service.list('/audit-log')).filter((entry) => entry.action === 'library.export')).toContainEqual(
      expect.objectContaining({ package_id: balls.id, after_value: { ...query, format: 'ndjson', video_count: 4 } }),
    );
  });

  test('as Parquet keeps types, and tells an empty list from an unknown one', async () => {
    const [first, , third, fourth] = await readParquet(await download({ sort: 'asset_key' }));
    expect(first).toMatchObject({
      ...VIDEOS[1],
      ...{ view_count: 5_000_000_000_000n, like_count: 7n, media_bytes: 1000n },
      published_at: new Date(VIDEOS[1].published_at),
    });
    expect(third).toMatchObject({ title: AWKWARD, tags: [], has_tags: true });
    expect(fourth).toMatchObject({ title: null, duration_seconds: null, has_tags: false });
  });

  test('as CSV has no cell that a spreadsheet would run', async () => {
    const bytes = await download({ format: 'csv', sort: 'asset_key' });
    const [first, , third, fourth] = parse(bytes, { bom: true, columns: true });
    expect(String(bytes)).toMatch(/^\uFEFFasset_key,/);
    expect(first).toMatchObject({ title: VIDEOS[1].title, author_id: "'@sports", tags: '["Dunk","篮球"]' });
    expect(third).toMatchObject({ title: `'${AWKWARD}`, author: "'@home", tags: '[]', is_live: 'true' });
    expect(fourth).toMatchObject({ title: '', tags: '', view_count: '' });
  });

  test('of nothing is a file without rows', async () => {
    expect(await readParquet(await download({ keyword: 'nowhere' }))).toEqual([]);
    expect(String(await download({ keyword: 'nowhere', format: 'csv' }))).toMatch(/^\uFEFFasset_key,.*is_sample\r\n$/);
  });

  /** The engine runs this statement in place of the export's. */
  function streamInstead(sql) {
    const { clickhouse } = service.context;
    const { stream } = clickhouse;
    vi.spyOn(clickhouse, 'stream').mockImplementation((_, request) => stream(sql, { ...request, parameters: {} }));
  }
  const failingAt = (row) => `SELECT sipHash64(number), throwIf(number = ${row}) FROM numbers(1000000)`;

  test('that fails at once is an error, and one that fails halfway breaks the connection', async () => {
    streamInstead(failingAt(0));
    expect((await service.call('GET', '/library:export?format=csv')).status).toBe(500);
    vi.restoreAllMocks();
    streamInstead(failingAt(500_000));
    await expect(download({ format: 'csv' })).rejects.toThrow('terminated');
  });

  test('waits for its reader, and frees its place and the engine when the reader leaves', async () => {
    streamInstead('SELECT number AS endless_export FROM system.numbers');
    const leaving = new AbortController();
    const request = { headers: { authorization: `Bearer ${ADMIN_TOKEN}` }, signal: leaving.signal };
    const begin = () => fetch(`${service.url}/api/v1/library:export?format=csv`, request);
    const running = () =>
      service.context.clickhouse.query(
        "SELECT 1 FROM system.processes WHERE startsWith(query, 'SELECT number AS endless_export')",
      );
    const tryOut = async () => (await service.call('GET', '/library:export?dry_run=true')).status;
    expect(await tryOut()).toBe(204);
    const replies = [await begin(), await begin(), await begin()];
    expect(await tryOut()).toBe(429);
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 429]);
    expect(await running()).toHaveLength(2);
    expect((await service.get('/library')).items).toHaveLength(5);
    leaving.abort();
    await vi.waitFor(async () => expect(await running()).toEqual([]), { timeout: 30_000 });
    vi.restoreAllMocks();
    expect(linesOf(await download({ format: 'ndjson' }))).toHaveLength(5);
  });

  describe('by the command', () => {
    const folder = mkdtempSync(join(tmpdir(), 'crawlbook-export-'));
    afterAll(() => rmSync(folder, { recursive: true }));
    const run = (...flags) => runCli(service, ['library', 'export', ...flags]);

    test('takes the filters as flags', async () => {
      const { code, bytes } = await run('--keyword', '球', '--max-view-count', '10');
      expect([code, numbersOf(linesOf(bytes))]).toEqual([0, [5]]);
    });

    test('replaces a file only with a whole one', async () => {
      const file = join(folder, 'videos.parquet');
      writeFileSync(file, 'yesterday');
      streamInstead(failingAt(500_000));
      expect(await run('--output', file)).toMatchObject({ code: 1, stderr: expect.stringContaining('broke off') });
      expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['videos.parquet'], 'yesterday']);
      vi.restoreAllMocks();
      expect((await run('--output', file)).code).toBe(0);
      expect(await readParquet(readFileSync(file))).toHaveLength(5);
    });
  });
});

test('a video that arrives between two pages moves no other', async () => {
  const first = await service.get('/library?page_size=3');
  service.clock.advance(1000);
  await send(service, report(goals.sources[0], NOW + 1000, written([7], NOW + 1000)));
  const second = await service.get(`/library?page_token=${first.next_page_token}`);
  expect(numbersOf([...first.items, ...second.items])).toEqual([3, 4, 5, 1, 2]);
});

test('replaced and blocked rows take no place on a page', async () => {
  const fetchAll = (at, viewsOf) => {
    const candidates = [11, 12, 13, 14, 15, 16].map((video) => ({
      ...candidate(video, 4, at),
      author: 'Moving',
      view_count: viewsOf(video),
    }));
    return send(service, report(goals.sources[0], at, { candidates }));
  };
  const found = async () => numbersOf(await service.list('/library?author=Moving&sort=view_count&page_size=1'));
  await fetchAll(NOW, (video) => video);
  await fetchAll(NOW + 1000, (video) => (video > 12 ? 17 - video : video));
  expect(await found()).toEqual([12, 11, 13, 14, 15, 16]);
  for (const video of [12, 11, 13, 14]) {
    await service.ok('POST', '/blocked-videos', { url: videoUrl(video), reason: 'Asked', confirm: true });
  }
  expect(await found()).toEqual([15, 16]);
  expect((await service.get('/library:totals?author=Moving')).video_count).toBe(2);
  expect(numbersOf(linesOf(await download({ author: 'Moving', format: 'ndjson' })))).toEqual([15, 16]);
  expect((await service.get(`/library/${keyOf(12)}`)).is_blocked).toBe(true);
});
