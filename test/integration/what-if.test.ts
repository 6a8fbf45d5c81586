import fc from 'fast-check';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { visitVideos } from '../../budget/rule-preview/visit-videos.ts';
import { compileRules } from '../../core/business-rules/judge.ts';
import { DAY, MINUTE, SECOND } from '../../core/clock.ts';
import { sumOf } from '../../core/collections.ts';
import { runSetOf } from '../../warehouse/read/run-sets.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, report, send } from '../support/reports.ts';
import { anyRules, VIDEO_VALUES } from '../support/rule-cases.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const { lease, deliver, failure, yielding } = schedulingOf(service);

let pack;
const whatIf = (query = '') => service.ok('GET', `${pack.path}/what-if?${query}`);
const periodsOf = ({ periods }) => periods.flatMap((row) => Array(row.source_count).fill(row.schedule_period));

// Nine days, from 10 March. The busy source runs on each of them, and the barren one on the 10th, 13th and 18th.
beforeAll(async () => {
  const periods = { busy: 1, barren: 1, locked: 7, once: 0 };
  pack = await publishedPackage(service, {
    queries: Object.entries(periods).map(([text, period]) => ({ text, period })),
  });
  await service.ok('PATCH', `/queries/${pack.sources[2].source_id}`, { is_period_locked: true });
  for (let day = 0; day < 9; day++) {
    const videos = { candidates: candidates(day * 10, 10, 4, clock.now()) };
    const succeed = (task) => (task.query_text === 'busy' ? report(task, clock.now(), videos) : yielding(task, 0));
    if (day === 1) {
      await deliver(...(await lease()).map((task) => failure(task)));
      clock.advance(MINUTE);
    }
    await deliver(...(await lease()).map(succeed));
    if (day < 8) clock.advance(DAY);
  }
  await service.sync();
});

test('recorded runs are replayed under the published thresholds and under the tried ones', async () => {
  const answer = await whatIf('low_yield_threshold=100&high_yield_threshold=200');
  expect(answer).toMatchObject({
    from: '2026-02-17',
    to: '2026-03-18',
    measured: { task_count: 12, video_count: 90 },
    present: { ...answer.measured, low_yield_threshold: 5, high_yield_threshold: 20 },
    tried: { task_count: 6, video_count: 90, low_yield_threshold: 100, high_yield_threshold: 200 },
    modelled_source_count: 2,
    left_out: [
      { reason: 'ONE_OFF', source_count: 1, task_count: 1 },
      { reason: 'PERIOD_LOCKED', source_count: 1, task_count: 2 },
    ],
  });
  expect([answer.measured, answer.tried].map(periodsOf)).toEqual([
    [1, 7],
    [7, 7],
  ]);
});

test("a range in the past has the periods of its time, and the draft's thresholds are the default", async () => {
  await service.ok('PATCH', pack.path, { rules: { low_yield_threshold: 0 } });
  const answer = await whatIf('from=2026-03-12&to=2026-03-17');
  expect(answer).toMatchObject({
    measured: { task_count: 7, video_count: 60 },
    present: { ...answer.measured, low_yield_threshold: 5 },
    tried: { task_count: 8, low_yield_threshold: 0, high_yield_threshold: 20 },
  });
  expect(periodsOf(answer.measured)).toEqual([1, 5]);
  expect(answer.assumptions).not.toContain('FIRST_RUNS_KEPT');
  expect(await whatIf('to=2026-01-01')).toMatchObject({ modelled_source_count: 0, tried: { task_count: 0 } });
});

test("the tried estimate has the draft's listing limit, and the present one the published", async () => {
  const tryWith = async (listing_limit) => {
    await service.ok('PATCH', pack.path, { rules: { listing_limit } });
    return whatIf('low_yield_threshold=0&high_yield_threshold=5000');
  };
  // The first run is kept, with its 10 videos. The eight after it can list 4 each.
  expect(await tryWith(4)).toMatchObject({
    present: { listing_limit: 100, video_count: 90 },
    tried: { listing_limit: 4, video_count: 42 },
  });
  expect((await tryWith(500)).tried).toMatchObject({ listing_limit: 500, video_count: 90 });
});

test('a question that cannot be answered is refused with its cause', async () => {
  const refusal = async (query, path = pack.path) => {
    const { status, body } = await service.call('GET', `${path}/what-if?${query}`);
    return [status, body.error.code];
  };
  expect(await refusal('low_yield_threshold=21')).toEqual([400, 'INVALID_THRESHOLDS']);
  expect(await refusal('from=2026-03-19')).toEqual([400, 'INVALID_RANGE']);
  expect(await refusal('from=2025-12-16')).toEqual([400, 'RANGE_TOO_LONG']);
  expect(await refusal('', '/strategy-packages/none')).toEqual([404, 'PACKAGE_NOT_FOUND']);
  for (const value of ['', '-1', '1.5', 'many', '5001']) {
    expect((await refusal(`high_yield_threshold=${value}`))[0]).toBe(400);
  }
});

describe('trying business rules', () => {
  const preview = ({ path }, business_rules, more) =>
    service.ok('POST', `${path}/rules:preview`, { business_rules, ...more });
  const seen = (video, depth, fields) => ({ ...candidate(video, depth, clock.now()), ...fields });
  const rejectedBy = (video, step, fields) => {
    const one = seen(video, 1, fields);
    Object.assign(one.steps.at(-1), step);
    return one;
  };
  const runOf = ({ sources }, minutesAgo, videos, more) =>
    report(sources[0], clock.now().getTime() - minutesAgo * MINUTE, { candidates: videos, ...more });
  const fewestViews = (min_views, more) => ({ popularity: { enabled: true, min_views, ...more } });
  const saveRules = ({ path }, business_rules) => service.ok('PATCH', path, { rules: { business_rules } });

  test('each video that reached the rules counts once, with the latest that a counting run knew of it', async () => {
    const tried = await publishedPackage(service, { queries: ['dunks'] });
    const voided = runOf(tried, 1, [seen(1, 4, { view_count: 1 }), seen(9, 4, { view_count: 1 })]);
    const tooFew = { rule_id: 'popularity', reason_code: 'TOO_FEW_VIEWS' };
    await send(
      service,
      runOf(tried, 2, [seen(1, 4, { view_count: 500 }), seen(2, 2), seen(5, 4), seen(6, 0, { view_count: 900 })]),
      runOf(tried, 3, [rejectedBy(1, tooFew, { view_count: 5 }), seen(2, 4, { view_count: 499 })]),
      runOf(tried, 4, [rejectedBy(3, tooFew, { view_count: 700 }), rejectedBy(4, { reason_code: 'BLOCKED' })]),
      runOf(tried, 3 * 24 * 60, [seen(7, 4, { view_count: 0 })]),
      voided,
    );
    await send(service, { ...voided, revision: 2, status: 'voided', candidates: [] });

    const answer = await preview(tried, fewestViews(500, { when_unknown: 'reject' }), { from: '2026-03-17' });
    expect(answer).toMatchObject({
      video_count: 4,
      passed_count: 3,
      would_pass_count: 2,
      undecided_count: 1,
      undecided_passed_count: 1,
      undecided_kept_count: 0,
      sampled_count: null,
      gained: [{ title: 'Video 3', ...tooFew, field: 'view_count', value: 700 }],
      lost: [{ title: 'Video 2', ...tooFew, field: 'view_count', value: 499 }],
    });
    expect(answer.rules.filter((rule) => rule.enabled)).toEqual([
      { rule_id: 'popularity', enabled: true, rejected_count: 1, would_reject_count: 1, undecided_count: 1 },
    ]);
    const [views] = answer.distributions;
    expect(views).toMatchObject({ field: 'view_count', unknown_count: 1 });
    expect(views.buckets.filter((bucket) => bucket.video_count > 0)).toMatchObject([
      { from: 100, to: 500, is_allowed: false, video_count: 1 },
      { from: 500, to: 1000, limit: 'min_views', is_allowed: true, video_count: 2 },
    ]);
    expect(await service.ok('GET', tried.path)).toMatchObject({ has_draft: false });

    await saveRules(tried, fewestViews(600));
    const withWord = await preview(tried, { blacklist: { enabled: true, words: ['other', 'video 3'] } });
    expect(withWord).toMatchObject({ video_count: 5, would_pass_count: 0, lost_count: 3, gained_count: 0 });
    const { lost } = await preview(tried, { blacklist: { enabled: true, words: ['other', 'video 5'] } });
    expect(lost).toContainEqual(expect.objectContaining({ rule_id: 'blacklist', field: 'title', value: 'video 5' }));
  });

  test("any rules give the counts that the worker's judge gives", async () => {
    const tried = await publishedPackage(service, { queries: ['anything'] });
    const mostly = (values) => fc.oneof({ arbitrary: values, weight: 4 }, fc.constant(undefined));
    const fields = fc.record(
      Object.fromEntries(Object.entries(VIDEO_VALUES).map(([name, one]) => [name, mostly(one)])),
    );
    const sighting = fc.record({ depth: fc.constantFrom(1, 1, 2, 4), fields });
    const videos = fc.sample(fc.array(sighting, { minLength: 1, maxLength: 2 }), { seed: 1, numRuns: 80 });
    const sightings = (run) =>
      videos.flatMap((all, video) => (all[run] ? seen(video, all[run].depth, all[run].fields) : []));
    await send(service, runOf(tried, 1, sightings(1)), runOf(tried, 2, sightings(0)));
    const records = videos.map((all) => ({
      hasPassed: all.some(({ depth }) => depth > 1),
      facts: Object.fromEntries(
        all.flatMap((one) => Object.entries(one.fields)).filter(([, value]) => value !== undefined),
      ),
    }));
    // A title of just that length is taken for a cut one, which the unit tests cover.
    const uncut = records.every(({ facts }) => facts.title?.length !== 300 && facts.author?.length !== 300);
    expect(uncut).toBe(true);

    const agrees = fc.asyncProperty(anyRules, async (rules) => {
      const judge = compileRules(rules);
      const judged = records.map(({ hasPassed, facts }) => ({ hasPassed, ...judge.screen(facts)?.at(-1) }));
      const count = (isCounted) => judged.filter(isCounted).length;
      const answer = await preview(tried, rules);
      expect(answer).toMatchObject({
        video_count: 80,
        passed_count: count(({ hasPassed }) => hasPassed),
        would_pass_count: count(({ result }) => result === 'pass'),
        undecided_count: count(({ result }) => !result),
        gained_count: count(({ hasPassed, result }) => !hasPassed && result === 'pass'),
        lost_count: count(({ hasPassed, result }) => hasPassed && result === 'reject'),
      });
      for (const { rule_id, would_reject_count } of answer.rules) {
        expect(would_reject_count).toBe(count((step) => step.result === 'reject' && step.rule_id === rule_id));
      }
      for (const { buckets, unknown_count, other_count } of answer.distributions) {
        expect(sumOf(buckets, (bucket) => bucket.video_count) + unknown_count + other_count).toBe(80);
      }
    });
    await fc.assert(agrees, { seed: 1, numRuns: 15, endOnFailure: true });
  });

  test('many videos are sampled or read in batches, and no more are read once the caller has left', async () => {
    const tried = await publishedPackage(service, { queries: ['many'] });
    const videos = Array.from({ length: 2400 }, (_, video) =>
      video % 4 ? seen(video, 2, { view_count: 2000 }) : seen(video, 1, { view_count: 1 }),
    );
    await send(service, runOf(tried, 1, videos));
    const counts = { video_count: 2400, passed_count: 1800, would_pass_count: 1800, lost_count: 0 };
    const sampled = await preview(tried, fewestViews(1000), { sample_size: 100 });
    expect(sampled).toMatchObject(counts);
    expect(sampled.sampled_count).toBeLessThanOrEqual(100);
    // A rule that reads descriptions takes these in two batches.
    const blacklist = { enabled: true, search_in: ['description'] };
    expect(await preview(tried, { ...fewestViews(1000), blacklist })).toMatchObject({ ...counts, sampled_count: null });

    const caller = new AbortController();
    let visited = 0;
    const visiting = visitVideos(
      service.context.clickhouse,
      await runSetOf(service.context, { package_id: tried.id }, {}),
      {
        fields: ['description'],
        signal: caller.signal,
        visit: () => caller.abort(new Error(`Left after ${++visited}`)),
      },
    );
    await expect(visiting).rejects.toThrow('Left after 1');
    expect(visited).toBeLessThanOrEqual(2000);
  });

  test('rules that could not be saved are refused', async () => {
    const refusal = async (body, path = pack.path) => {
      const answer = await service.call('POST', `${path}/rules:preview`, body);
      return [answer.status, answer.body.error.message];
    };
    const naming = (text) => [400, expect.stringContaining(text)];
    expect(await refusal({ business_rules: { blacklist: { patterns: ['(?=a)'] } } })).toEqual(naming('RE2'));
    expect(await refusal({ business_rules: { year: { from_year: 2024, to_year: 2020 } } })).toEqual(naming('to_year'));
    expect(await refusal({ rules: {} })).toEqual(naming('rules'));
    expect((await refusal({}, '/strategy-packages/none'))[0]).toBe(404);
  });

  /** Calls `happen` when the warehouse is asked which videos to judge. */
  function whenVideosAreRead(happen) {
    const { clickhouse } = service.context;
    const { query } = clickhouse;
    vi.spyOn(clickhouse, 'query').mockImplementation(async (statement, ...rest) => {
      if (statement.includes('AS lot')) happen();
      return query(statement, ...rest);
    });
    onTestFinished(() => vi.restoreAllMocks());
  }

  test('a preview that runs out of time says so, and the next one is answered', async () => {
    const limit = new AbortController();
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) =>
      ms === 30 * SECOND && !limit.signal.aborted ? limit.signal : timeout(ms),
    );
    whenVideosAreRead(() => limit.abort());
    const { status, body } = await service.call('POST', `${pack.path}/rules:preview`, {});
    expect([status, body.error.code]).toEqual([413, 'PREVIEW_TOO_SLOW']);
    expect(await preview(pack, fewestViews(1))).toMatchObject({ sampled_count: null });
  });

  test('when the warehouse fails, the intake is not checked, and the rules can be published', async () => {
    const tried = await publishedPackage(service, { queries: ['unchecked'] });
    await saveRules(tried, fewestViews(20));
    whenVideosAreRead(() => {
      throw new Error('Out of memory');
    });
    expect(await service.ok('GET', `${tried.path}/intake-change`)).toEqual({ warning: 'NOT_CHECKED', estimate: null });
    await service.ok('POST', `${tried.path}/publish`, { confirm: true });
  });

  test('loosening a rule offers to take back only the slowing that its rejections caused', async () => {
    const tooFew = { rule_id: 'popularity', reason_code: 'TOO_FEW_VIEWS' };
    const rejections = {
      restored: [5, tooFew, 500],
      removed: [5, tooFew, 500],
      'too few gained': [4, tooFew, 500],
      'still rejected': [9, tooFew, 50],
      'own rule': [9, { rule_id: 'own_rule' }, 500],
      barren: [0],
    };
    const queries = Object.keys(rejections).map((text) => ({ text, period: 1 }));
    const tried = await publishedPackage(service, { queries });
    await saveRules(tried, fewestViews(1000));
    await service.ok('POST', `${tried.path}/publish`, { confirm: true });
    const runOfTask = (task) => {
      const [length, step, view_count] = rejections[task.query_text];
      const videos = Array.from({ length }, (_, video) => rejectedBy(video, step, { view_count }));
      return report(task, clock.now(), { candidates: videos });
    };
    for (const days of [0, 3]) {
      clock.advance(days * DAY);
      await send(service, ...(await lease()).filter((task) => task.package_id === tried.id).map(runOfTask));
    }
    const slowing = (rules = 'published') => service.ok('GET', `${tried.path}/slowing?rules=${rules}`);
    const takeBack = (body) => service.call('POST', `${tried.path}/slowing:take-back`, body);
    const countUnder = (rules) => saveRules(tried, rules).then(async () => (await slowing('draft')).source_count);

    expect(await countUnder(fewestViews(2000))).toBe(0);
    expect(await countUnder({ popularity: { enabled: false } })).toBe(3);
    expect(await countUnder({ language: { enabled: true, when_unknown: 'reject' } })).toBe(0);
    expect(await countUnder({ ...fewestViews(100), language: { enabled: false } })).toBe(2);
    const stale = await slowing('draft');
    await service.ok('DELETE', `/queries/${tried.sources[1].source_id}?confirm=true`);
    const offer = await slowing('draft');
    const changes = [{ source_label: 'restored', old_schedule_period: 5, new_schedule_period: 1 }];
    expect(offer).toMatchObject({ rule_ids: ['popularity'], source_count: 1, changes });
    expect((await takeBack({})).body.source_count).toBe(0);

    await service.ok('POST', `${tried.path}/publish`, { confirm: true });
    expect(await slowing()).toEqual(offer);
    expect((await takeBack({ fingerprint: stale.fingerprint })).status).toBe(409);
    expect((await takeBack({ fingerprint: offer.fingerprint })).body).toEqual(offer);
    expect((await takeBack({})).body.source_count).toBe(0);
    expect(await service.list(`${tried.path}/frequency-events?reason=RULE_LOOSENED`)).toMatchObject(changes);
  });

  test('publishing is warned of when the intake would fall by half, or may', async () => {
    const tried = await publishedPackage(service, { queries: ['halves'] });
    const passed = [10, 20, 30, 40].map((view_count, video) => seen(video, 4, { view_count }));
    // These would meet any rule, and must not hide the fall.
    const rejected = ['own_rule', 'quality'].map((rule_id, index) =>
      rejectedBy(10 + index, { rule_id }, { view_count: 99 }),
    );
    await send(service, runOf(tried, 1, [...passed, ...rejected]));
    const foresee = () => service.ok('GET', `${tried.path}/intake-change`);
    const after = async (rules) => {
      await saveRules(tried, rules);
      const { warning, estimate } = await foresee();
      return [warning, estimate.before_count, estimate.after_count, estimate.at_risk_count];
    };

    expect(await foresee()).toEqual({ warning: null, estimate: null });
    expect(await after(fewestViews(20))).toEqual([null, 4, 3, 0]);
    expect(await after({ language: { enabled: true } })).toEqual([null, 4, 3, 0]);
    expect(await after({ language: { when_unknown: 'reject' } })).toEqual(['INTAKE_MAY_HALVE', 4, 3, 3]);
    expect(await after({ ...fewestViews(21), language: { enabled: false } })).toEqual(['INTAKE_HALVES', 4, 2, 0]);

    await service.ok('POST', `${tried.path}/publish`, { confirm: true });
    expect(await foresee()).toEqual({ warning: null, estimate: null });
    // The published fall is not counted again. The video that the earlier rules rejected passes both.
    expect(await after(fewestViews(22))).toEqual([null, 3, 3, 0]);
  });
});
