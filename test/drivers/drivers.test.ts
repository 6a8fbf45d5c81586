import { beforeAll, describe, expect, it } from 'vitest';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, EVERY_FIELD, report, send, videoUrl } from '../support/reports.ts';
import { useService } from '../support/service.ts';
import { useDriver } from './driver.ts';

const service = useService({ config: { sqlPort: 0 } });
const TITLE = '十佳扣篮: it\'s "100%" a\\b? 🏀';
const PUBLISHED_AT = '2026-03-01T00:30:00.123+08:00';
const COUNTS = ['candidate_count', 'canonical_count', 'ingested_count', 'ingest_rate'];
const DAILY = `SELECT toString(business_day) AS day, ${COUNTS.join(', ')} FROM package_daily ORDER BY day`;
const ENDLESS = 'SELECT sum(sipHash64(number)) FROM numbers(1000000000000)';
let token;
let views;
let days;

beforeAll(async () => {
  const pack = await publishedPackage(service, { name: '篮球', queries: ['扣篮'] });
  const [yesterday, today] = ['2026-03-09T23:59:00+08:00', '2026-03-10T00:01:00+08:00'];
  const described = { ...candidate(1, 4, today), ...EVERY_FIELD, title: TITLE, published_at: PUBLISHED_AT };
  await send(
    service,
    report(pack.sources[0], yesterday, { counts: { candidate_count: 10, asset_write_count: 4 } }),
    report(pack.sources[0], today, { candidates: [described, candidate(2, 4, today), ...candidates(3, 6, 1, today)] }),
  );
  ({ token } = await service.ok('POST', '/tokens', { name: 'bi', role: 'analyst' }));
  ({ views } = await service.as(token).get('/sql/schema'));
  const items = await service.list(`${pack.path}/daily?from=2026-03-09&to=2026-03-10`);
  days = items.map((day) => [day.business_day, ...COUNTS.map((name) => day[name])]);
});

const commentOf = ({ description }) => `${description.en} / ${description.zh}`;

/** What every driver must do, when it is set up as `style` says in its program. */
function behavesAsAClient(ask, style, { listsTableComments = true } = {}) {
  const connect = (password) => ask('connect', style, new URL(service.sqlUrl).host, password);

  it('says that a token is wrong, and connects with the right one', async () => {
    await expect(connect('wrong')).rejects.toThrow(/token/i);
    await connect(token);
  });

  it('lists one database, and in it only the documented views', async () => {
    expect(await ask('databases')).toEqual([['crawlbook']]);
    const tables = await ask('tables', 'crawlbook');
    expect(tables.map(([name]) => name).sort()).toEqual(views.map(({ name }) => name).sort());
    if (listsTableComments) {
      expect(tables).toEqual(expect.arrayContaining(views.map((view) => [view.name, commentOf(view)])));
    }
  });

  it('lists columns with their types and comments', async () => {
    const { columns } = views.find(({ name }) => name === 'asset');
    const listed = await ask('columns', 'crawlbook', 'asset');
    expect(listed.find(([name]) => name === 'language')[1]).toBe('LowCardinality(Nullable(String))');
    // The API leaves out how a column is encoded.
    expect(
      listed.map(([name, type, comment]) => [name, type.replace(/^LowCardinality\((.*)\)$/, '$1'), comment]),
    ).toEqual(columns.map((column) => [column.name, column.type, commentOf(column)]));
  });

  it("reads the API's figures", async () => {
    expect(days).toEqual([
      ['2026-03-09', 10, null, 4, 0.4],
      ['2026-03-10', 8, 8, 2, 0.25],
    ]);
    expect(await ask('query', DAILY)).toEqual(days);
  });

  it('reads each type', async () => {
    const rows = await ask(
      'query',
      `SELECT published_at, business_day, platform AS 平台, language, title, description, view_count,
        duration_seconds, is_live, tags, attributes FROM crawlbook.asset ORDER BY url`,
    );
    const { language, description, view_count, duration_seconds, is_live, tags, attributes } = EVERY_FIELD;
    const day = expect.stringMatching(/^2026-03-10/);
    expect(rows.map(([, ...others]) => others)).toEqual([
      [day, 'youtube', language, TITLE, description, view_count, duration_seconds, is_live, tags, attributes],
      [day, 'youtube', null, 'Video 2', null, null, null, null, [], {}],
    ]);
    expect(rows.map(([time]) => time?.replace('000+', '+') ?? null)).toEqual([PUBLISHED_AT, null]);
  });

  it('reads a time in the zone that the query names', async () => {
    const [[time]] = await ask('query', "SELECT toDateTime(0, 'Asia/Tokyo')");
    expect(time).toMatch(/^1970-01-01T09:00(:00)?\+09:00$/);
  });

  it('reads no rows, and a result of several blocks', async () => {
    expect(await ask('query', "SELECT run_id FROM task_run WHERE run_id = 'none'")).toEqual([]);
    const rows = await ask('query', 'SELECT number, toLowCardinality(toString(number % 3)) FROM numbers(70000)');
    expect([rows.length, rows[0], rows.at(-2)]).toEqual([70_000, [0, '0'], [69_998, '2']]);
  });

  it('binds parameters', async () => {
    expect(await ask('bind', TITLE, 1920)).toEqual([[videoUrl(1)]]);
    expect(await ask('bind', "' OR 1 = 1 --", 1920)).toEqual([]);
  });

  it.each([
    ['a write', 'DROP TABLE task_run', /Only one SELECT/],
    ['an unknown view', 'SELECT * FROM nothing_such', /Unknown table .*nothing_such|nothing_such is not one of/],
    ['an internal table', 'SELECT * FROM report', /report is not one of the documented views/],
    ['an unknown column', 'SELECT nothing_such FROM task_run', /Unknown .*nothing_such/],
  ])('says what is wrong with %s', async (_, query, reason) => {
    await expect(ask('query', query)).rejects.toThrow(reason);
  });
}

function bindsOnTheServer(ask) {
  it('has the server bind parameters', async () => {
    expect(await ask('bind on server', TITLE, 1920)).toEqual([[videoUrl(1)]]);
  });
}

function fillsADataFrame(ask) {
  it('fills a data frame', async () => {
    expect(await ask('frame', DAILY)).toEqual(days);
  });
}

describe('clickhouse-connect', () => {
  const ask = useDriver('python');

  describe('by itself', () => {
    behavesAsAClient(ask, 'client');
    bindsOnTheServer(ask);
    fillsADataFrame(ask);

    it('runs a command, which names no format', async () => {
      expect(await ask('command', 'SELECT count() FROM task_run')).toEqual([[2]]);
    });
  });

  describe('under SQLAlchemy', () => {
    behavesAsAClient(ask, 'superset');
    fillsADataFrame(ask);
  });
});

function behavesAsJdbc(ask) {
  it('answers what a database browser asks', async () => {
    const { types, ...others } = Object.fromEntries(await ask('browse', 'crawlbook', 'asset'));
    expect(types).toBeGreaterThan(50);
    expect(others).toMatchObject({
      version: expect.stringMatching(/^\d+\.\d+/),
      functions: 1,
      procedures: 0,
      'primary keys': 0,
      'foreign keys': 0,
      indexes: 0,
    });
  });

  it('describes a prepared statement before it runs', async () => {
    expect(await ask('describe', 'SELECT title, width FROM asset WHERE url = ?')).toEqual([
      ['title', 'Nullable(String)'],
      ['width', 'Nullable(UInt32)'],
    ]);
  });

  it("keeps to a statement's most rows", async () => {
    expect(await ask('limited', 'SELECT number FROM numbers(1000)', 2, 0)).toEqual([[0], [1]]);
  });

  it('cancels a statement', async () => {
    await expect(ask('cancel', ENDLESS)).rejects.toThrow(/QUERY_WAS_CANCELLED/);
  });
}

describe('clickhouse-jdbc with its defaults', () => {
  const ask = useDriver('jdbc');
  // It lists tables with SHOW, which has no comments on any ClickHouse.
  behavesAsAClient(ask, 'defaults', { listsTableComments: false });
  behavesAsJdbc(ask);

  // The older version does not send a timeout.
  it("keeps to a statement's timeout, and accepts one above the server's own", async () => {
    await expect(ask('limited', ENDLESS, 0, 1)).rejects.toThrow(/time|second/i);
    expect(await ask('limited', 'SELECT 1', 0, 1200)).toEqual([[1]]);
  });

  it('lists views with their comments when it reads system tables', async () => {
    await ask('connect', 'metabase', new URL(service.sqlUrl).host, token);
    expect(await ask('tables', 'crawlbook')).toEqual(
      expect.arrayContaining(views.map((view) => [view.name, commentOf(view)])),
    );
  });
});

describe('an older clickhouse-jdbc, as Metabase sets it up', () => {
  const ask = useDriver('metabaseJdbc');
  behavesAsAClient(ask, 'metabase');
  behavesAsJdbc(ask);
});

describe('clickhouse-go', () => {
  const ask = useDriver('go');

  describe.each([
    ['as Grafana sets it up', 'grafana'],
    ['through database/sql, from an address', 'dsn'],
    ['through its own interface, with LZ4', 'lz4'],
  ])('%s', (_, style) => {
    behavesAsAClient(ask, style);
    bindsOnTheServer(ask);
  });

  it("runs the manual's time series, as Grafana expands its macros", async () => {
    const [from, to] = ['2026-03-09T23:00:00+08:00', '2026-03-10T01:00:00+08:00'].map(
      (time) => Date.parse(time) / 1000,
    );
    const series = `SELECT toStartOfInterval(toDateTime(started_at), INTERVAL 3600 second) AS time, sum(ingested_count) AS ingested
      FROM task_run WHERE started_at >= toDateTime(${from}) AND started_at <= toDateTime(${to}) GROUP BY time ORDER BY time`;
    await ask('connect', 'grafana', new URL(service.sqlUrl).host, token);
    expect(await ask('query', series)).toEqual([
      ['2026-03-09T23:00:00+08:00', 4],
      ['2026-03-10T00:00:00+08:00', 2],
    ]);
  });
});
