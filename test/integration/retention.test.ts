import { beforeAll, expect, test, vi } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { deleteExpiredSteps, expireSteps } from '../../warehouse/maintenance/step-retention.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const config = {};
const service = useService({ config });
// With 3 days kept on 10 March, these are the last moment that expires and the first that does not.
const OLD = '2026-03-06T23:59:59.999+08:00';
const KEPT = '2026-03-07T00:00:00+08:00';
const PATIENTLY = { timeout: 30_000, interval: 200 };
const RANGE = 'from=2026-03-01&to=2026-03-10';

function everyKindOfCandidate(at) {
  const step = (stage, result, seconds, rest) => ({
    stage,
    result,
    processed_at: new Date(Date.parse(at) + seconds * 1000).toISOString(),
    ...rest,
  });
  const rule = (rule_id, result, reason_code) => step('business_passed', result, 1, { rule_id, reason_code });
  const after = (video, ...steps) => ({
    ...candidate(video, 0, at),
    steps: [step('canonicalized', 'pass', 0), ...steps],
  });
  const passed = [rule('year', 'pass'), rule('language', 'pass'), rule('year', 'pass')];
  return [
    ...[0, 1, 2, 3, 4].map((depth) => candidate(depth, depth, at)),
    { ...candidate(10, 0, at), steps: [] },
    after(11, rule('year', 'reject', 'OLD'), rule('language', 'reject', 'OTHER')),
    after(12, ...passed),
    after(
      13,
      ...passed,
      step('downloaded', 'reject', 2, { reason_code: 'SLOW' }),
      step('downloaded', 'pass', 3, { retry_count: 1 }),
    ),
    after(
      14,
      ...passed,
      step('downloaded', 'pass', 2),
      ...[9, 4, 7].map((late) => step('asset_written', 'pass', late)),
    ),
  ];
}

let pack, old, before;
const run = (run_id, at, rest) => report({ ...pack.sources[0], run_id }, at, rest);
const query = (sql) => service.context.clickhouse.query(sql);
const deleteAll = () =>
  vi.waitFor(async () => expect(await deleteExpiredSteps(service.context.clickhouse)).toBe(true), PATIENTLY);
const storedSteps = async (run_id) => ({
  facts: (await query(`SELECT 1 FROM step_fact FINAL WHERE run_id = '${run_id}'`)).length,
  nested: (
    await query(
      `SELECT arrayJoin(arrayFlatten(candidates.steps)) FROM report FINAL WHERE run_id = '${run_id}' AND revision = 1`,
    )
  ).length,
});
const breakdownOf = (run_id) => service.get(`/task-runs/${run_id}/filter-breakdown`);

async function figures() {
  const { updated_at, ...metrics } = await service.get(`${pack.path}/metrics?${RANGE}`);
  return {
    metrics,
    breakdown: await service.get(`${pack.path}/filter-breakdown?${RANGE}`),
    videos: await service.list(`${pack.path}/videos?status=all`),
    candidates: await query('SELECT * FROM current_candidate ORDER BY row_id'),
  };
}

async function expectConsistent() {
  const { checks } = await service.ok('POST', '/system/verify');
  expect(checks.filter((check) => check.differing_subjects > 0)).toEqual([]);
}

beforeAll(async () => {
  pack = await publishedPackage(service, { queries: ['one'] });
  old = run('old', OLD, { status: 'filtered', candidates: everyKindOfCandidate(OLD) });
  await send(
    service,
    old,
    run('kept', KEPT, { status: 'filtered', candidates: everyKindOfCandidate(KEPT) }),
    run('counts', OLD, { counts: { candidate_count: 10, asset_write_count: 4 } }),
  );
  before = await figures();
});

test('expired steps are deleted, and no figure changes on the way', async () => {
  expect(await storedSteps('old')).toEqual({ facts: 35, nested: 35 });
  await expireSteps(service.context, 3);
  expect(await figures()).toEqual(before);
  await deleteAll();
  expect(await storedSteps('old')).toEqual({ facts: 0, nested: 12 });
  expect(await storedSteps('kept')).toEqual({ facts: 35, nested: 35 });
  expect(await figures()).toEqual(before);
  await expectConsistent();
});

test('the trace and the views say that steps have expired', async () => {
  const trace = (run_id) => service.get(`/task-runs/${run_id}/videos/c11`);
  expect(await trace('old')).toMatchObject({
    steps_expired: true,
    steps: [{ stage: 'candidate_saved' }],
    dropped_at: { rule_id: 'year', reason_code: 'OLD' },
  });
  expect(await trace('kept')).toMatchObject({ steps_expired: false, steps: { length: 4 } });
  expect(
    await query(
      "SELECT stage, result, count() AS rows FROM processing_result WHERE run_id = 'old' GROUP BY ALL ORDER BY stage",
    ),
  ).toEqual([
    { stage: 'candidate_saved', result: 'pass', rows: 10 },
    { stage: 'expired', result: 'expired', rows: 10 },
  ]);
});

test('a rebuild from trimmed reports gives the same figures', async () => {
  await service.ok('POST', '/system/rebuild', { confirm: true });
  await service.sync();
  expect(await figures()).toEqual(before);
  await expectConsistent();
  await deleteAll();
  expect(await storedSteps('old')).toEqual({ facts: 0, nested: 12 });
});

test('an old report that comes again counts once, and is trimmed again', async () => {
  await send(service, old);
  expect(await figures()).toEqual(before);
  await deleteAll();
  expect(await storedSteps('old')).toEqual({ facts: 0, nested: 12 });
  expect(await figures()).toEqual(before);
});

test('an old run can be corrected, and the correction undone', async () => {
  const correction = run('old', OLD, { revision: 2, candidates: candidates(50, 3, 1, OLD) });
  const { batch_id } = await service.ok('POST', '/backfills', ndjson([correction]));
  await service.sync();
  const corrected = await breakdownOf('old');
  expect(corrected.stages[1].rules).toMatchObject([{ rule_id: 'quality', tried_count: 3, rejected_count: 3 }]);
  expect(await service.get('/task-runs/kept')).toMatchObject({ ingested_count: 2 });
  await deleteAll();
  expect(await breakdownOf('old')).toEqual(corrected);

  await service.ok('POST', `/backfills/${batch_id}/undo`, { confirm: true, reason: 'wrong file' });
  await service.sync();
  expect(await figures()).toEqual(before);
  await expectConsistent();
});

const hasExpired = async (run_id) => (await service.get(`/task-runs/${run_id}/videos/c11`)).steps_expired;

test('a longer retention brings nothing back', async () => {
  await expireSteps(service.context, 30);
  expect([await hasExpired('old'), await hasExpired('kept')]).toEqual([true, false]);
});

test('the setting expires the next day by the clock, and a deletion that a restart cut short is finished', async () => {
  await send(service, old);
  await service.context.clickhouse.command('SYSTEM STOP MERGES report');
  expect(await deleteExpiredSteps(service.context.clickhouse)).toBe(false);
  await service.restart(() => {
    service.clock.advance(DAY);
    config.stepRetentionDays = 3;
  });
  await service.context.clickhouse.command('SYSTEM START MERGES report');
  await vi.waitFor(async () => expect(await hasExpired('kept')).toBe(true), PATIENTLY);
  await deleteAll();
  for (const run_id of ['old', 'kept']) expect(await storedSteps(run_id)).toEqual({ facts: 0, nested: 12 });
  expect(await figures()).toEqual(before);
});
