import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { deleteExpiredSteps, expireSteps } from '../../warehouse/maintenance/step-retention.ts';
import { failedChecks } from '../support/expect-figures.ts';
import { expectExplanationOfModel } from '../support/explain-model.ts';
import { historyOf } from '../support/histories.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const SEED = Number(process.env.TEST_SEED ?? 20260310);
const NOON = Date.parse('2026-03-10T12:00:00+08:00');
const [LAST_WEEK, THIS_WEEK] = [NOON - 9 * DAY, NOON - 2 * DAY];
// The last two would break a query, or an object, that took them for anything but text.
const RULES = ['duration', "it's {x: String}", '__proto__'];

const service = useService();
const explain = (query) => service.get(`/explain?${new URLSearchParams(query)}`);
const causesOf = ({ parts }) => parts.map((part) => [part.rule_id ?? part.cause, part.change]);

/** Its one step of the rules becomes a step for each rule that it met. If it was rejected, the last of them did that. */
function judgedBy(rules, item) {
  const stepsOf = (step) =>
    rules.map((rule_id, index) => ({ ...step, rule_id, result: index < rules.length - 1 ? 'pass' : step.result }));
  return { ...item, steps: item.steps.flatMap((step) => (step.stage === 'business_passed' ? stepsOf(step) : step)) };
}

let video = 1000;
/** A run from groups of candidates: how many, the rules that they met, and whether they were written. */
const runOf = (source, at, groups) =>
  report(source, at, {
    candidates: groups.flatMap(([count, rules, isWritten]) =>
      Array.from({ length: count }, () => judgedBy(rules, candidate(video++, isWritten ? 4 : 1, at))),
    ),
  });
/** Each rule rejects so many, in turn, and the rest are written. */
const inTurn = (rejected, written) => [
  ...rejected.map((count, index) => [count, RULES.slice(0, index + 1)]),
  [written, RULES, true],
];

async function explainOwn(...weeks) {
  const pack = await publishedPackage(service, { queries: ['one'] });
  await send(service, runOf(pack.sources[0], LAST_WEEK, weeks[0]), runOf(pack.sources[0], THIS_WEEK, weeks[1]));
  return explain({ package_id: pack.id });
}

describe('a rule that was tightened', () => {
  let pack;

  beforeAll(async () => {
    pack = await publishedPackage(service, { name: 'Tightened', queries: ['steady', 'hit'] });
    const [steady, hit] = pack.sources;
    const usual = inTurn([16, 8, 4], 4);
    await send(
      service,
      ...[runOf(steady, LAST_WEEK, usual), runOf(hit, LAST_WEEK, usual)],
      ...[runOf(steady, THIS_WEEK, usual), runOf(hit, THIS_WEEK, inTurn([16, 14, 1], 1))],
    );
  });

  it('gets the whole fall, and names the source that it hit', async () => {
    const counts = (before, now, out_of) => ({ before: { count: before, out_of }, now: { count: now, out_of } });
    expect(await explain({ package_id: pack.id })).toEqual({
      from: '2026-03-04',
      to: '2026-03-10',
      until: null,
      compare: { from: '2026-02-25', to: '2026-03-03', until: '2026-03-03T12:00:00.000+08:00' },
      previous_ingested_count: 8,
      ingested_count: 5,
      change: -3,
      parts: [
        {
          ...{ package_id: pack.id, package_name: 'Tightened', is_sample: false },
          ...{ cause: 'rule', rule_id: RULES[1], change: -3, ...counts(16, 10, 32) },
          sources: [
            { source_id: expect.any(String), source_type: 'query', label: 'hit', change: -3, ...counts(8, 2, 16) },
          ],
        },
      ],
      is_rebuilding: false,
      updated_at: expect.any(String),
    });
  });

  it('is told from a rule that is judged later but listed earlier, as when that one needs details', async () => {
    const week = (onListing, onDetails, written) => [
      [onListing, ['keywords']],
      [onDetails, ['keywords', 'resolution']],
      [written, ['resolution', 'keywords'], true],
    ];
    const { parts } = await explainOwn(week(20, 10, 10), week(30, 8, 2));
    expect(parts.map(({ rule_id, now }) => [rule_id, now])).toEqual([
      ['resolution', { count: 2, out_of: 10 }],
      ['keywords', { count: 10, out_of: 40 }],
    ]);
  });

  it('is found when a crawler reports only the step that rejects', async () => {
    const week = (first, second, written) => [
      [first, ['first']],
      [second, ['second']],
      [written, [null], true],
    ];
    expect(causesOf(await explainOwn(week(8, 16, 16), week(32, 4, 4)))).toEqual([['first', -12]]);
    expect(causesOf(await explainOwn(week(8, 16, 16), week(8, 30, 2)))).toEqual([['second', -14]]);
  });

  it('loses the blame when the backfill that showed it is undone', async () => {
    const before = await explain({ package_id: pack.id });
    const late = runOf(pack.sources[0], LAST_WEEK, inTurn([64], 0));
    const { batch_id } = await service.ok('POST', '/backfills?reason=Late', ndjson([late]));
    await service.sync();
    expect(causesOf(await explain({ package_id: pack.id })).map(([name]) => name)).toContain('duration');
    await service.ok('POST', `/backfills/${batch_id}/undo`, { confirm: true, reason: 'Wrong' });
    await service.sync();
    expect(await explain({ package_id: pack.id })).toEqual(before);
  });

  it('is left out of all packages once its package is deleted', async () => {
    const { change } = await explain({});
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    await service.ok('DELETE', `${pack.path}?confirm=true`);
    const after = await explain({});
    expect([after.change, after.parts.filter((part) => part.package_id === pack.id)]).toEqual([change + 3, []]);
  });
});

describe('the ranges', () => {
  it('set today against the same part of the day before', async () => {
    const pack = await publishedPackage(service, { queries: ['one'] });
    const counts = { candidate_count: 10, asset_write_count: 4 };
    await send(service, ...[NOON - DAY, NOON - DAY + 1, NOON].map((at) => report(pack.sources[0], at, { counts })));
    const today = await explain({ package_id: pack.id, from: '2026-03-10', to: '2026-03-10' });
    expect(today).toMatchObject({ previous_ingested_count: 4, change: 0, parts: [] });
  });

  it('fill in an end of the comparison that is left out', async () => {
    const days = { from: '2026-03-01', to: '2026-03-03' };
    for (const end of [{ compare_from: '2026-02-01' }, { compare_to: '2026-02-03' }]) {
      expect((await explain({ ...days, ...end })).compare).toEqual({
        from: '2026-02-01',
        to: '2026-02-03',
        until: null,
      });
    }
  });

  it.for([
    ['from=2026-03-09&to=2026-03-08', 'INVALID_RANGE'],
    ['compare_from=2026-03-02&compare_to=2026-03-01', 'INVALID_RANGE'],
    ['from=2024-03-09&to=2026-03-10', 'RANGE_TOO_WIDE'],
    ['compare_from=2020-01-01&compare_to=2026-01-01', 'RANGE_TOO_WIDE'],
    ['package_id=nobody', 'PACKAGE_NOT_FOUND'],
  ])('refuse %s', async ([query, code]) => {
    expect((await service.call('GET', `/explain?${query}`)).body.error.code).toBe(code);
  });
});

describe('over a shuffled, repeated and revised history', () => {
  const DAYS = ['06', '07', '08', '09', '10'].map((day) => `2026-01-${day}`);
  const range = fc.tuple(fc.constantFrom(...DAYS), fc.constantFrom(...DAYS)).map((days) => days.toSorted());
  const queries = fc
    .sample(fc.tuple(range, range), { seed: SEED, numRuns: 15, unbiased: true })
    .map(([[from, to], [compare_from, compare_to]]) => ({ from, to, compare_from, compare_to }));
  const explainAll = () => Promise.all(queries.map(explain));
  let reports;

  beforeAll(async () => {
    const packs = [];
    while (packs.length < 2) packs.push(await publishedPackage(service, { queries: ['one', 'two'] }));
    const sources = packs.flatMap((pack) => pack.sources);
    const shape = historyOf({ sources, midnight: Date.parse('2026-01-10T00:00:00+08:00'), runs: 200, videos: 300 });
    const judge = (item) => {
      const isRejected = item.steps.at(-1).stage === 'business_passed';
      return judgedBy(isRejected ? RULES.slice(0, 1 + (item.url.at(-1) % 3)) : RULES, item);
    };
    const [history] = fc.sample(shape, { seed: SEED, numRuns: 1, unbiased: true });
    reports = history.map((run) => ({ ...run, candidates: run.candidates?.map(judge) }));
    await send(service, ...reports);
  });

  it("the parts add up to the model's change, and their counts are the model's", async () => {
    const answers = await explainAll();
    for (const answer of answers) expectExplanationOfModel(answer, reports);
    const named = answers.flatMap(causesOf).map(([name]) => name);
    const stages = ['runs', 'fetched', 'canonicalized', 'download', 'write', 'already_in_package', 'not_reported'];
    expect(named).toEqual(expect.arrayContaining([...stages, ...RULES]));
    expect(await failedChecks(service)).toEqual([]);
  });

  it('verify names damaged rejections, and a rebuild restores every answer though the steps have expired', async () => {
    const { clickhouse } = service.context;
    const rules = () => clickhouse.query('SELECT rule_rejections, rule_places FROM run_total FINAL ORDER BY report_id');
    const [answers, stored] = [await explainAll(), await rules()];
    await expireSteps(service.context, 0);
    await expect.poll(() => deleteExpiredSteps(clickhouse), { timeout: 60_000, interval: 100 }).toBe(true);
    await clickhouse.command(`INSERT INTO run_total SELECT * REPLACE (map('other', 1) AS rule_rejections)
      FROM run_total FINAL WHERE run_count > 0 LIMIT 1`);
    const failed = (await failedChecks(service)).map((check) => check.name);
    expect(failed).toEqual(['run-losses', 'rollup-daily', 'rollup-source-daily']);

    await service.ok('POST', '/system/rebuild', { confirm: true });
    await service.sync();
    expect([await explainAll(), await rules()]).toEqual([answers, stored]);
    expect(await failedChecks(service)).toEqual([]);
  });
});
