import { describe, expect, test } from 'vitest';
import { VIDEO_FIELD_NAMES } from '../../core/video-fields.ts';
import { remakeFromReports } from '../../warehouse/maintenance/rebuild.ts';
import { failedChecks } from '../support/expect-figures.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, EVERY_FIELD, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const NOON = '2026-03-04T12:00:00+08:00';
const UNKNOWN = Object.fromEntries(VIDEO_FIELD_NAMES.map((name) => [name, null]));
const EMPTY = { ...UNKNOWN, description: '', view_count: 0, is_live: false, tags: [], categories: [], attributes: {} };

let source;
// Of one length, since a run lists its candidates by their ids as text.
let lastVideo = 100;

/** A run with a new video for each set of fields. Every second one is rejected. */
async function runWith(fieldSets, overrides = {}) {
  source ??= (await publishedPackage(service, { queries: ['one'] })).sources[0];
  const candidates = fieldSets.map((fields, at) => ({ ...candidate(++lastVideo, at % 2 ? 1 : 4, NOON), ...fields }));
  return report(source, NOON, { candidates, ...overrides });
}
const withFields = (run, fields, overrides = {}) => ({
  ...run,
  candidates: run.candidates.map((candidate) => ({ ...candidate, ...fields })),
  ...overrides,
});

const pick = (video) => Object.fromEntries(VIDEO_FIELD_NAMES.map((name) => [name, video[name]]));
const fieldsOf = async ({ run_id }) => (await service.list(`/task-runs/${run_id}/videos?status=all`)).map(pick);
const rowsOf = async (query) => (await service.ok('POST', '/sql', { query })).rows;
const saidBy = ({ run_id }) => rowsOf(`SELECT error_message, log_url FROM task_run WHERE run_id = '${run_id}'`);
const heldOf = ({ run_id }) => service.list(`/quality-queue?status=all&run_id=${run_id}`);

async function load(...reports) {
  const { batch_id } = await service.ok('POST', '/backfills', ndjson(reports));
  await service.sync();
  return () => service.ok('POST', `/backfills/${batch_id}/undo`, { confirm: true }).then(service.sync);
}

async function rebuild() {
  await remakeFromReports(service.context);
  await service.sync();
  expect(await failedChecks(service)).toEqual([]);
}

test('every field is kept, of rejected videos too, and unknown is neither 0 nor empty', async () => {
  expect(Object.keys(EVERY_FIELD)).toEqual(VIDEO_FIELD_NAMES);
  const said = { error_message: '被限流 "429"', log_url: 'https://logs.example/1' };
  const run = await runWith([{}, EVERY_FIELD, EMPTY], { status: 'failed', error_code: 'RATE_LIMITED', ...said });
  await send(service, run);

  expect(await fieldsOf(run)).toEqual([UNKNOWN, EVERY_FIELD, EMPTY]);
  expect(await saidBy(run)).toEqual([Object.values(said)]);
  const { candidate_id, url } = run.candidates[1];
  expect(pick(await service.get(`/task-runs/${run.run_id}/videos/${candidate_id}`))).toEqual(EVERY_FIELD);
  expect((await service.list(`/videos:trace?${new URLSearchParams({ url })}`)).map(pick)).toEqual([EVERY_FIELD]);
  expect(
    await rowsOf(`SELECT view_count, tags, has_tags, attributes['region'] FROM candidate_video
      WHERE run_id = '${run.run_id}' ORDER BY url`),
  ).toEqual([
    [null, [], false, ''],
    [EVERY_FIELD.view_count, EVERY_FIELD.tags, true, 'SG'],
    [0, [], true, ''],
  ]);
});

test('a value of any type refuses nothing, and one of another type is unknown', async () => {
  const values = ['12', '\0\ud800', -1, 1.5, 1e300, true, [1], [['a']], { a: { b: 1 } }, { ['__proto__']: 'a' }];
  const everywhere = (value) => Object.fromEntries(VIDEO_FIELD_NAMES.map((name) => [name, value]));
  const run = await runWith(values.map(everywhere), { error_message: { code: 7 }, log_url: 7 });
  await send(service, run);

  const texts = (text) =>
    Object.fromEntries(
      ['author_id', 'description', 'language', 'thumbnail_url', 'thumbnail_ref'].map((name) => [name, text]),
    );
  const known = [texts('12'), texts('\ufffd\ufffd'), {}, { duration_seconds: 1.5 }, {}, { is_live: true }, {}, {}, {}];
  expect((await fieldsOf(run)).slice(0, -1)).toEqual(known.map((fields) => ({ ...UNKNOWN, ...fields })));
  expect(await saidBy(run)).toEqual([[null, null]]);
});

test('a duration comes back with the digits that were sent', async () => {
  const durations = [1.7091, 0.1, 12.345, 59.993267, 1 / 3, 99_999_999.9, 1e-7];
  const run = await runWith(durations.map((duration_seconds) => ({ duration_seconds })));
  await send(service, run);
  expect((await fieldsOf(run)).map((video) => video.duration_seconds)).toEqual(durations);
});

describe('a report that is sent again', () => {
  test.each([
    ['gains fields, as one that an earlier version stored', {}, EVERY_FIELD],
    ['lacks its fields', EVERY_FIELD, UNKNOWN],
    ['has other fields', EVERY_FIELD, EMPTY],
  ])('and %s is a plain repeat', async (_, first, second) => {
    const [alone, together] = [
      await runWith([first], { log_url: 'first' }),
      await runWith([first], { log_url: 'first' }),
    ];
    await send(service, alone);
    await send(service, together, ...[alone, together].map((run) => withFields(run, second, { log_url: null })));
    for (const run of [alone, together]) {
      expect(await fieldsOf(run)).toEqual([{ ...UNKNOWN, ...first }]);
      expect([await saidBy(run), await heldOf(run)]).toEqual([[[null, 'first']], []]);
    }
  });

  test('with a higher revision corrects them, until that is undone', async () => {
    const run = await runWith([EVERY_FIELD], { log_url: 'first' });
    await send(service, run);
    const undo = await load(withFields(run, EMPTY, { revision: 2, log_url: 'second' }));
    expect([await fieldsOf(run), await saidBy(run)]).toEqual([[EMPTY], [[null, 'second']]]);
    await undo();
    expect([await fieldsOf(run), await saidBy(run)]).toEqual([[EVERY_FIELD], [[null, 'first']]]);
  });

  test('after an undo brings its new fields, and a rebuild changes none', async () => {
    const [reloaded, live] = [await runWith([EVERY_FIELD], { log_url: 'wrong' }), await runWith([EVERY_FIELD])];
    await send(service, live);
    const undo = await load(reloaded, withFields(live, UNKNOWN));
    await undo();
    await load(withFields(reloaded, EMPTY, { log_url: null }));
    // Live reports sort before a batch's, so a rebuild that took any copy would take the undone one.
    const resent = await runWith([EVERY_FIELD]);
    await (
      await load(resent)
    )();
    await send(service, withFields(resent, EMPTY));

    const all = async () => [...(await Promise.all([reloaded, live, resent].map(fieldsOf))), await saidBy(reloaded)];
    const expected = [[EMPTY], [EVERY_FIELD], [EMPTY], [[null, null]]];
    expect(await all()).toEqual(expected);
    await rebuild();
    expect(await all()).toEqual(expected);
  });
});

test('a held report has its fields once it is assigned', async () => {
  const run = await runWith([EVERY_FIELD], { package_id: null, log_url: 'held' });
  await send(service, run);
  await service.ok('POST', '/unassigned-queue:assign', { filter: { run_id: run.run_id }, source_id: run.source_id });
  await service.sync();
  expect([await fieldsOf(run), await saidBy(run)]).toEqual([[EVERY_FIELD], [[null, 'held']]]);
});
