import { tableFromIPC } from 'apache-arrow';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSampleBoard } from '../../server/demo/sample-board.ts';
import { eraseSampleBoards } from '../../warehouse/boards/boards.ts';
import { signedInUser } from '../support/people.ts';
import { useService } from '../support/service.ts';

const service = useService();
const WEEK = { from: '2026-03-01', to: '2026-03-07' };
const DAYS_AND_SECRET = "SELECT {to: Date} - {from: Date} + 1 AS days, {word: String} AS word WHERE word != 'secret'";
const FIGURE = { display: 'figure', measure: 'ingested_count' };
let ana, ben, viewer;

beforeAll(async () => {
  ana = await signedInUser(service, 'ana', 'analyst');
  ben = await signedInUser(service, 'ben', 'analyst');
  viewer = await signedInUser(service, 'boss', 'viewer');
});

async function ok(who, method, path, body) {
  const reply = await who.call(method, path, body);
  expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
  return reply.body;
}

async function refusal(who, method, path, body) {
  const reply = await who.call(method, path, body);
  return [reply.status, reply.body?.error?.code];
}

const newBoard = async (who, fields) =>
  `/boards/${(await ok(who, 'POST', '/boards', { name: 'Weekly', ...fields })).board_id}`;

/** A shared board of `who` with one query pinned, and the paths of all three. */
async function pinned(who, query, fields) {
  const { saved_query_id } = await ok(who, 'POST', '/sql/saved-queries', { name: 'Days', query, ...fields });
  const board = await newBoard(who, { is_shared: true });
  const { tiles } = await ok(who, 'POST', `${board}/tiles`, { saved_query_id });
  return { board, tile: `${board}/tiles/${tiles[0].tile_id}`, saved: `/sql/saved-queries/${saved_query_id}` };
}

const rowsOf = async (who, tile, range = WEEK) => (await ok(who, 'POST', `${tile}/run`, range)).rows;
const sqlOf = async (who, board) => (await who.get(board)).tiles[0].sql;

describe('a board', () => {
  test('is private until it is shared, and only its owner or an admin changes it', async () => {
    const board = await newBoard(ana, { name: 'Mine' });
    const tile = `${board}/tiles/${(await ok(ana, 'POST', `${board}/tiles`, { explore: FIGURE })).tiles[0].tile_id}`;
    const listed = async (who) => (await who.get('/boards?keyword=mine')).items;
    expect(await listed(ben)).toEqual([]);
    expect(await refusal(ben, 'GET', board)).toEqual([404, 'BOARD_NOT_FOUND']);
    expect(await listed(service)).toMatchObject([{ owner: 'ana', can_change: true, range: 'last_7_days' }]);

    await ok(ana, 'PATCH', board, { is_shared: true, description: 'For Mondays', range: 'last_month' });
    expect(await listed(viewer)).toMatchObject([
      { description: 'For Mondays', range: 'last_month', can_change: false },
    ]);
    for (const [method, path, body] of [
      ['PATCH', board, { name: 'Theirs' }],
      ['DELETE', board],
      ['POST', `${board}/tiles`, { explore: FIGURE }],
      ['PATCH', tile, { width: 12 }],
      ['POST', `${tile}/repin`],
      ['DELETE', tile],
    ])
      expect(await refusal(ben, method, path, body), path).toEqual([403, 'NOT_THE_BOARD_OWNER']);

    await ok(ana, 'PATCH', tile, { width: 12 });
    await ok(ana, 'DELETE', tile);
    await ok(service, 'DELETE', board);
    expect(await listed(ana)).toEqual([]);
    const records = await service.list(`/audit-log?action=board&keyword=${board.split('/')[2]}`);
    expect(records.reverse().map(({ actor, action }) => `${actor} ${action}`)).toEqual([
      ...['create', 'pin', 'change', 'change_tile', 'unpin'].map((verb) => `ana board.${verb}`),
      'admin-token board.delete',
    ]);
  });

  test('keeps its tiles in order through moves and unpinning', async () => {
    const board = await newBoard(viewer);
    for (const title of 'abcd') await ok(viewer, 'POST', `${board}/tiles`, { title, explore: FIGURE });
    const [a, b, , d] = (await viewer.get(board)).tiles.map(({ tile_id }) => `${board}/tiles/${tile_id}`);
    const order = async () => (await viewer.get(board)).tiles.map(({ title, position }) => title + position).join(' ');
    await ok(viewer, 'PATCH', d, { position: 0 });
    await ok(viewer, 'PATCH', a, { position: 99, title: 'z', width: 3 });
    expect(await order()).toBe('d0 b1 c2 z3');
    await ok(viewer, 'DELETE', b);
    expect(await order()).toBe('d0 c1 z2');
    expect((await viewer.get(board)).widths).toEqual([6, 6, 3]);
    expect(await refusal(viewer, 'POST', `${d}/run`, WEEK)).toEqual([400, 'TILE_HAS_NO_SQL']);
  });

  test('refuses what could never be shown', async () => {
    const board = await newBoard(ana);
    const pivot = { ...FIGURE, display: 'pivot', pivot: { rows: 'platform', columns: 'platform' } };
    for (const body of [
      {},
      { explore: FIGURE, saved_query_id: 'x' },
      { explore: pivot },
      { explore: FIGURE, width: 5 },
    ])
      expect(await refusal(ana, 'POST', `${board}/tiles`, body)).toEqual([400, 'INVALID_REQUEST']);
    const range = { from: WEEK.to, to: WEEK.from };
    expect(await refusal(ana, 'PATCH', board, { range })).toEqual([400, 'INVALID_RANGE']);

    const { saved_query_id } = await ok(ana, 'POST', '/sql/saved-queries', { name: 'x', query: DAYS_AND_SECRET });
    const { error } = (await ana.call('POST', `${board}/tiles`, { saved_query_id })).body;
    expect(error).toMatchObject({ code: 'TILE_NEEDS_VALUES', message: 'Save the query with a value for: word.' });
    const his = await newBoard(ben);
    expect(await refusal(ben, 'POST', `${his}/tiles`, { saved_query_id })).toEqual([404, 'SAVED_QUERY_NOT_FOUND']);
  });

  test('has a limit of tiles, and its owner one of boards, also when many are added at once', async () => {
    const maker = service.as((await service.ok('POST', '/tokens', { name: 'maker', role: 'viewer' })).token);
    const board = await newBoard(maker);
    const refusedOf = async (count, path, body) =>
      (await Promise.all(Array.from({ length: count }, () => refusal(maker, 'POST', path, body)))).filter(
        ([, code]) => code,
      );
    expect(await refusedOf(31, `${board}/tiles`, { explore: FIGURE })).toEqual([[409, 'TOO_MANY_TILES']]);
    expect((await maker.get(board)).tiles.map(({ position }) => position)).toEqual([...Array(30).keys()]);
    expect(await refusedOf(50, '/boards', { name: 'More' })).toEqual([[409, 'TOO_MANY_BOARDS']]);
  });
});

describe('a viewer', () => {
  test('runs a tile over any range with its pinned values, under their own name', async () => {
    const parameters = { word: 'pinned', from: '2020-01-01' };
    const { board, tile } = await pinned(ana, DAYS_AND_SECRET, { parameters, chart: { kind: 'bar' } });
    expect(await sqlOf(viewer, board)).toEqual({
      ...{ name: 'Days', query: null, saved_query_id: null, parameters: { word: 'pinned' }, chart: { kind: 'bar' } },
      ...{ range_ends: ['from', 'to'], is_outdated: false, is_stopped: false },
    });
    expect(await rowsOf(viewer, tile)).toEqual([[7, 'pinned']]);
    const { bytes } = await viewer.call('POST', `${tile}/run`, { ...WEEK, to: '2026-03-02', format: 'arrow' });
    expect(tableFromIPC(bytes).getChild('days').get(0).toString()).toBe('2');

    const [, first] = await service.list('/audit-log?action=sql.query&actor=boss');
    expect(first.after_value).toMatchObject({ board: 'Weekly', title: 'Days', outcome: 'succeeded' });
    expect(JSON.stringify(first.after_value)).toContain(WEEK.to);
  });

  test('can send nothing but the range', async () => {
    const { board, tile, saved } = await pinned(ana, 'SELECT {from: String}, {to: Nullable(Date32)}', {
      parameters: { from: 'a text' },
      is_shared: true,
    });
    expect((await sqlOf(viewer, board)).range_ends).toEqual(['to']);
    expect(await rowsOf(viewer, tile)).toEqual([['a text', WEEK.to]]);
    for (const more of [{ query: 'SELECT 2' }, { parameters: { from: 'x' } }, { word: 'x' }, { to: "' OR 1" }])
      expect(await refusal(viewer, 'POST', `${tile}/run`, { ...WEEK, ...more })).toEqual([400, 'INVALID_REQUEST']);
    expect(await refusal(viewer, 'POST', `${tile}/run`, { ...WEEK, from: '2026-04-01' })).toEqual([
      400,
      'INVALID_RANGE',
    ]);

    const own = await newBoard(viewer);
    const saved_query_id = saved.split('/').at(-1);
    expect(await refusal(viewer, 'POST', `${own}/tiles`, { saved_query_id })).toEqual([403, 'FORBIDDEN']);
    await ok(ana, 'PATCH', board, { is_shared: false });
    expect(await refusal(viewer, 'POST', `${tile}/run`, WEEK)).toEqual([404, 'BOARD_NOT_FOUND']);
    expect(await refusal(viewer, 'POST', `${tile.replace(board, own)}/run`, WEEK)).toEqual([404, 'TILE_NOT_FOUND']);
  });

  test("is not told the engine's complaint, which can quote what the result leaves out", async () => {
    const { tile } = await pinned(ana, "SELECT toUInt8(materialize('hidden value'))");
    expect((await ben.call('POST', `${tile}/run`, WEEK)).body.error.message).toContain('hidden value');
    const { body } = await viewer.call('POST', `${tile}/run`, WEEK);
    expect(body.error.code).toBe('TILE_FAILED');
    expect(JSON.stringify(body)).not.toContain('hidden');
  });

  test('is not shown the audit log by a tile, whoever pinned it', async () => {
    const { tile } = await pinned(service, 'SELECT count() >= 0 FROM operation_audit');
    expect(await rowsOf(service, tile)).toEqual([[1]]);
    expect(await refusal(viewer, 'POST', `${tile}/run`, WEEK)).toEqual([403, 'TILE_REFUSED']);
    expect(await refusal(ana, 'POST', `${tile}/run`, WEEK)).toEqual([400, 'SQL_REFUSED']);
  });

  test('who asks for many tiles at once gets them all, and leaves room for analysts', async () => {
    const { tile } = await pinned(ana, "SELECT 'a tile'");
    const { clickhouse } = service.context;
    const ask = clickhouse.queryRestricted.bind(clickhouse);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    let held = 0;
    const spy = vi.spyOn(clickhouse, 'queryRestricted').mockImplementation(async (statement, ...rest) => {
      if (statement.includes('a tile')) await ((held += 1), released);
      return ask(statement, ...rest);
    });
    onTestFinished(() => (release(), spy.mockRestore()));

    const runs = Promise.all(Array.from({ length: 12 }, () => rowsOf(viewer, tile)));
    await vi.waitUntil(() => held >= 4, { timeout: 30_000 });
    expect((await ok(ben, 'POST', '/sql', { query: 'SELECT 2' })).rows).toEqual([[2]]);
    expect(held).toBe(4);
    release();
    expect(await runs).toEqual(Array(12).fill([['a tile']]));
  });
});

describe('a pinned query', () => {
  test('stays as it was pinned when it is edited, unshared or deleted, until it is pinned again', async () => {
    const { saved } = await pinned(ben, 'SELECT 1', { is_shared: true });
    const board = await newBoard(ana, { is_shared: true });
    const { tiles } = await ok(ana, 'POST', `${board}/tiles`, { saved_query_id: saved.split('/').at(-1) });
    const tile = `${board}/tiles/${tiles[0].tile_id}`;

    await ok(ben, 'PATCH', saved, { query: 'SELECT 2' });
    expect(await rowsOf(viewer, tile)).toEqual([[1]]);
    expect(await sqlOf(ana, board)).toMatchObject({ query: 'SELECT 1', is_outdated: true, range_ends: [] });
    expect((await ok(ana, 'POST', `${tile}/repin`)).tiles[0].sql.is_outdated).toBe(false);
    expect(await rowsOf(viewer, tile)).toEqual([[2]]);

    await ok(ben, 'PATCH', saved, { query: 'SELECT 3', is_shared: false });
    await ok(ana, 'POST', `${tile}/repin`);
    expect(await sqlOf(ana, board)).toMatchObject({ query: 'SELECT 2', is_outdated: false, saved_query_id: null });
    await ok(ben, 'DELETE', saved);
    expect(await rowsOf(viewer, tile)).toEqual([[2]]);
  });

  test('is not pinned if its query has changed since it was shown', async () => {
    const { board, tile, saved } = await pinned(ana, 'SELECT 1');
    const { saved_query_id, updated_at } = await ok(ana, 'PATCH', saved, { query: 'SELECT 2' });
    const earlier = new Date(Date.parse(updated_at) - 1).toISOString();
    const repin = (time) => `${tile}/repin?query_updated_at=${encodeURIComponent(time)}`;
    const CHANGED = [409, 'SAVED_QUERY_CHANGED'];
    expect(await refusal(ana, 'POST', `${board}/tiles`, { saved_query_id, query_updated_at: earlier })).toEqual(
      CHANGED,
    );
    expect(await refusal(ana, 'POST', repin(earlier))).toEqual(CHANGED);
    expect(await rowsOf(viewer, tile)).toEqual([[1]]);
    await ok(ana, 'POST', repin(updated_at));
    const { tiles } = await ok(ana, 'POST', `${board}/tiles`, { saved_query_id, query_updated_at: updated_at });
    expect(tiles.map(({ sql }) => sql.query)).toEqual(['SELECT 2', 'SELECT 2']);
  });

  test('stops while whoever pinned it may not run SQL, until an admin takes it over', async () => {
    const cy = await signedInUser(service, 'cy', 'analyst');
    const { board, tile } = await pinned(cy, 'SELECT 1');
    const change = (body) => service.ok('PATCH', `/users/${cy.user_id}`, body);
    const STOPPED = [409, 'TILE_STOPPED'];
    // Nor does a personal token of that name stand in for a revoked one.
    const script = await service.ok('POST', '/tokens', { name: 'script', role: 'analyst' });
    const ofScript = await pinned(service.as(script.token), 'SELECT 1');
    await ok(ana, 'POST', '/session/tokens', { name: 'script' });
    expect(await rowsOf(viewer, ofScript.tile)).toEqual([[1]]);
    await service.ok('DELETE', `/tokens/${script.token_id}`);
    expect(await refusal(viewer, 'POST', `${ofScript.tile}/run`, WEEK)).toEqual(STOPPED);

    await change({ role: 'viewer' });
    expect(await refusal(viewer, 'POST', `${tile}/run`, WEEK)).toEqual(STOPPED);
    await change({ role: 'engineer' });
    expect(await rowsOf(viewer, tile)).toEqual([[1]]);
    await change({ is_disabled: true });
    expect(await refusal(viewer, 'POST', `${tile}/run`, WEEK)).toEqual(STOPPED);
    expect((await sqlOf(viewer, board)).is_stopped).toBe(true);

    expect((await service.ok('POST', `${tile}/repin`)).tiles[0].pinned_by).toBe('admin-token');
    expect(await rowsOf(viewer, tile)).toEqual([[1]]);
  });
});

test("the sample board's queries run for a viewer, and it is removed alone", async () => {
  const others = await viewer.get('/boards');
  await createSampleBoard(service.context, { name: 'sample-operator', role: 'operator', userId: null });
  const [{ board_id, is_sample }] = (await viewer.get('/boards')).items;
  const queries = (await viewer.get(`/boards/${board_id}`)).tiles.filter(({ sql }) => sql);
  expect([is_sample, queries.length]).toEqual([true, 2]);
  for (const { tile_id } of queries) expect(await rowsOf(viewer, `/boards/${board_id}/tiles/${tile_id}`)).toEqual([]);
  await eraseSampleBoards(service.context.db);
  expect(await viewer.get('/boards')).toEqual(others);
});
