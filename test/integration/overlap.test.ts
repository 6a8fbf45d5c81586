import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { businessDayOf } from '../../core/calendar.ts';
import { DAY } from '../../core/clock.ts';
import { historyOf } from '../support/histories.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const SEED = Number(process.env.TEST_SEED ?? 20260310);
const MIDNIGHT = Date.parse('2026-03-10T00:00:00+08:00');

const service = useService();
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('overlap', () => {
  let packs;
  let history;

  beforeAll(async () => {
    packs = [
      await publishedPackage(service, {
        queries: ['a', 'b', 'c', 'd'],
        accounts: [{ url: 'https://www.youtube.com/@sample' }],
      }),
      await publishedPackage(service, { queries: ['a', 'b', 'idle'] }),
    ];
    const sources = packs.flatMap((pack) => pack.sources).slice(0, -1);
    const shape = historyOf({ sources, midnight: MIDNIGHT, runs: 120, videos: 70 });
    [history] = fc.sample(shape, { seed: SEED, numRuns: 1, unbiased: true });
    await send(service, ...history);
  });

  function bruteForce({ id, sources }, from, to) {
    const latest = new Map(history.toSorted((a, b) => a.revision - b.revision).map((run) => [run.run_id, run]));
    const runs = [...latest.values()].filter((run) => {
      const day = businessDayOf(Date.parse(run.started_at));
      return run.package_id === id && run.status !== 'voided' && day >= from && day <= to;
    });
    const runsOf = (source_id) => runs.filter((run) => run.source_id === source_id);
    const videosOf = (source_id) => {
      const found = runsOf(source_id).flatMap((run) => run.candidates ?? []);
      const written = found.filter(({ steps }) => steps[3]?.result === 'pass');
      return [...new Set(written.map(({ url }) => url.slice(-11)))];
    };
    const ids = sources.map((source) => source.source_id).sort();
    const items = ids.map((source_id) => {
      const own = videosOf(source_id);
      const others = ids
        .filter((other) => other !== source_id)
        .map((other) => ({ source_id: other, shared: videosOf(other).filter((video) => own.includes(video)) }));
      const [best] = others.toSorted((a, b) => b.shared.length - a.shared.length);
      return {
        source_id,
        written_count: own.length,
        exclusive_count: own.filter((video) => !others.some(({ shared }) => shared.includes(video))).length,
        covered_by: best.shared.length > 0 ? { source_id: best.source_id, shared_count: best.shared.length } : null,
        uncompared_write_count: sum(runsOf(source_id).map((run) => run.counts?.asset_write_count ?? 0)),
      };
    });
    const totals = {
      video_count: new Set(ids.flatMap(videosOf)).size,
      exclusive_count: sum(items.map((item) => item.exclusive_count)),
      uncompared_run_count: runs.filter((run) => run.counts).length,
    };
    return { from, to, totals, items: items.toSorted((a, b) => b.written_count - a.written_count) };
  }

  it('equals a brute-force count over revised, voided and repeated reports, in any range', async () => {
    const day = fc.constantFrom(...['06', '07', '08', '09', '10'].map((date) => `2026-03-${date}`));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...packs), fc.tuple(day, day), async (pack, days) => {
        const [from, to] = days.toSorted();
        expect(await service.get(`${pack.path}/overlap?from=${from}&to=${to}`)).toMatchObject(
          bruteForce(pack, from, to),
        );
      }),
      { seed: SEED, numRuns: 16 },
    );
  });

  it('covers the last 7 days by default, in pages, and keeps a deleted source that ran', async () => {
    const [pack] = packs;
    const [{ source_id }] = pack.sources;
    await service.ok('DELETE', `/queries/${source_id}?confirm=true`);
    const whole = await service.get(`${pack.path}/overlap`);
    expect(whole).toMatchObject(bruteForce(pack, '2026-03-04', '2026-03-10'));
    expect(whole.items.filter((item) => item.is_deleted)).toMatchObject([{ source_id, label: 'a' }]);
    const shared = (item) => item.written_count - item.exclusive_count;
    expect(await service.list(`${pack.path}/overlap?sort=shared&page_size=2`)).toEqual(
      whole.items.toSorted((a, b) => shared(b) - shared(a) || (a.source_id < b.source_id ? -1 : 1)),
    );
    expect((await service.get(`${pack.path}/overlap?to=2026-01-31`)).items).toHaveLength(4);
  });

  it('is there for analysts', async () => {
    const query = `SELECT source_id, written_count, exclusive_count FROM source_overlap
      WHERE package_id = '${packs[0].id}' ORDER BY written_count DESC, source_id`;
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual(
      bruteForce(packs[0], '2026', '2027').items.map((item) => Object.values(item).slice(0, 3)),
    );
  });

  it('refuses a backward range and an unknown package', async () => {
    expect((await service.call('GET', `${packs[0].path}/overlap?from=2026-03-09&to=2026-03-08`)).status).toBe(400);
    expect((await service.call('GET', '/strategy-packages/none/overlap')).status).toBe(404);
  });
});

describe('suggestions', () => {
  const written = (first, count) => ({ candidates: candidates(first, count, 4, MIDNIGHT) });
  const rejected = (first, count, rule_id = 'quality') => ({
    candidates: candidates(first, count, 1, MIDNIGHT).map((item) => ({
      ...item,
      steps: [item.steps[0], { ...item.steps[1], rule_id }],
    })),
  });
  const both = (...parts) => ({ candidates: parts.flatMap((part) => part.candidates) });
  const thrice = (runAt) => [0, 1, 2].map(runAt);
  const tens = (first) => thrice((run) => written(first + 10 * run, 10));
  const full = (first) => thrice((run) => both(written(first + 100 * run, 40), rejected(first + 100 * run + 40, 60)));
  const failed = { status: 'failed', error_code: 'TIMEOUT' };
  const counted = { counts: { candidate_count: 100, asset_write_count: 100 } };

  /** Each source's period and runs, the oldest first. */
  const CASES = {
    twin: [7, tens(1000)],
    'daily twin': [1, tens(1000)],
    part: [7, [...tens(1100), written(1999, 1)]],
    whole: [7, [...tens(1100), written(1200, 30), written(1800, 30)]],
    'under a paused one': [7, tens(1300)],
    paused: [7, tens(1300)],
    'under a one-off': [7, tens(1400)],
    'one-off': [0, tens(1400)],
    'under a deleted one': [7, tens(1500)],
    deleted: [7, tens(1500)],
    'partly counted': [7, [...tens(1800), counted]],
    barren: [30, [written(1600, 2), {}, failed, written(1600, 2), {}]],
    'barren at 14': [14, [{}, {}, {}]],
    failing: [30, [{}, {}, failed, failed]],
    'cannot download': [30, thrice(() => ({ candidates: candidates(1700, 2, 2, MIDNIGHT) }))],
    rejected: [3, thrice((run) => both(rejected(2000, 19), written(2100 + run, 1)))],
    'rejected by two': [3, thrice(() => both(rejected(2000, 10), rejected(2010, 10, 'duration')))],
    'full daily': [1, full(3000)],
    'full weekly': [7, full(4000)],
    'full of the same': [1, thrice((run) => both(written(5200 + run, 1), rejected(5000, 50), rejected(5100, 49, 'x')))],
    'full of counts': [1, thrice(() => counted)],
  };

  let pack;
  let idOf;
  const read = (query = '') => service.get(`${pack.path}/suggestions${query}`);
  const labels = async () => (await read()).items.map((item) => item.label);
  const apply = (body) => service.call('POST', `${pack.path}/suggestions:apply`, body);
  const one = (label, kind, more) => ({ source_id: idOf[label], kind, ...more });

  beforeAll(async () => {
    const queries = Object.entries(CASES).map(([text, [period]]) => ({ text, period }));
    pack = await publishedPackage(service, { queries });
    idOf = Object.fromEntries(pack.sources.map((source) => [source.query_text, source.source_id]));
    const reports = pack.sources.flatMap((source) =>
      CASES[source.query_text][1].map((run, index, runs) =>
        report(source, MIDNIGHT - (runs.length - index) * DAY, run),
      ),
    );
    await send(service, ...reports);
    await service.ok('PATCH', `/queries/${idOf.paused}`, { status: 'paused' });
    await service.ok('DELETE', `/queries/${idOf.deleted}?confirm=true`);
  });

  it('names each kind with its evidence, and no source that only resembles one', async () => {
    const { items, totals } = await read();
    const pause = { type: 'pause' };
    expect(items).toMatchObject([
      {
        label: 'daily twin',
        kind: 'covered',
        action: pause,
        tasks_saved_30d: 30,
        lost_count: 0,
        evidence: { covered_by: { label: 'twin', shared_count: 30 } },
      },
      {
        label: 'part',
        lost_count: 1,
        evidence: { run_count: 4, written_count: 31, covered_count: 30, covered_by: { label: 'whole' } },
      },
      { label: 'barren', kind: 'barren', action: pause, evidence: { run_count: 3, since: '2026-03-06' } },
      {
        label: 'rejected',
        kind: 'rejected',
        lost_count: 3,
        evidence: { run_count: 3, candidate_count: 60, rejected_count: 57, rule_id: 'quality', reason_code: 'CHECK' },
      },
      {
        label: 'full daily',
        kind: 'saturated',
        action: { type: 'raise_listing_limit', listing_limit: 200, is_in_draft: false },
        evidence: { run_count: 3, listing_limit: 100, new_count: 300, since: '2026-03-07' },
      },
      { label: 'full weekly', action: { type: 'speed_up', schedule_period: 5 }, tasks_saved_30d: -1.71, lost_count: 0 },
    ]);
    expect(totals).toMatchObject({
      running_source_count: 18,
      lost_count: 6,
      by_kind: { covered: { source_count: 2, tasks_saved_30d: 34.29, lost_count: 1 } },
    });
    expect(await service.list(`${pack.path}/suggestions?kind=covered&page_size=1`)).toEqual(items.slice(0, 2));
  });

  it('applies nothing when one suggestion does not hold, and says why', async () => {
    const before = await labels();
    const reply = await apply({
      suggestions: [
        one('barren', 'barren'),
        one('twin', 'covered'),
        one('paused', 'covered'),
        one('part', 'covered', { lost_count: 0 }),
      ],
    });
    expect([reply.status, reply.body.error.code]).toEqual([409, 'SUGGESTION_STALE']);
    const reasonsOf = ({ body }) => body.error.details.stale.map((stale) => stale.reason);
    expect(reasonsOf(reply)).toEqual(['NO_LONGER_SUGGESTED', 'NOT_RUNNING', 'LOSES_MORE']);
    const all = { kind: 'covered', source_count: 2, lost_count: 1 };
    expect(reasonsOf(await apply({ all: { ...all, source_count: 1 } }))).toEqual(['LIST_CHANGED']);
    expect(reasonsOf(await apply({ all: { ...all, lost_count: 0 } }))).toEqual(['LOSES_MORE']);
    expect((await apply({})).status).toBe(400);
    expect(await labels()).toEqual(before);
  });

  it('refuses another action than was shown, and another list of the same length', async () => {
    const action = { type: 'speed_up', schedule_period: 5 };
    expect((await apply({ suggestions: [one('full daily', 'saturated', { action })] })).status).toBe(409);

    const setStatus = (label, status) => service.ok('PATCH', `/queries/${idOf[label]}`, { status });
    await setStatus('full weekly', 'paused');
    const shown = (await read()).totals.by_kind.saturated;
    await setStatus('full daily', 'paused');
    await setStatus('full weekly', 'active');
    expect((await read()).totals.by_kind.saturated.source_count).toBe(shown.source_count);
    const reply = await apply({ all: { kind: 'saturated', ...shown } });
    expect(reply.body.error.details.stale).toMatchObject([{ reason: 'LIST_CHANGED' }]);
    await setStatus('full daily', 'active');
  });

  it('refuses a suggestion whose cover was paused meanwhile', async () => {
    await service.ok('PATCH', `/queries/${idOf.whole}`, { status: 'paused' });
    expect((await apply({ suggestions: [one('part', 'covered')] })).status).toBe(409);
    await service.ok('PATCH', `/queries/${idOf.whole}`, { status: 'active' });
  });

  it('pauses one by one or by kind, audited with the evidence, and then spares the covers', async () => {
    const [first] = (await read()).items;
    expect((await apply({ suggestions: [first, first] })).body).toMatchObject({ source_count: 1, paused_count: 1 });
    const audited = await service.list(`/audit-log?source_id=${first.source_id}&action=source`);
    expect(audited.find(({ action }) => action === 'source.apply_suggestion').after_value).toMatchObject(first);
    expect(audited.map(({ action }) => action)).toContain('source.pause');
    expect((await service.get(`/queries/${first.source_id}`)).status).toBe('paused');

    const reply = await apply({ all: { kind: 'covered', ...(await read()).totals.by_kind.covered } });
    expect(reply.body).toMatchObject({ paused_count: 1, lost_count: 1 });
    expect(await labels()).toEqual(['barren', 'rejected', 'full daily', 'full weekly']);
  });

  it('speeds up at once, and leaves a higher listing limit in the draft beside other edits', async () => {
    await service.ok('PATCH', pack.path, { rules: { max_retries: 7 } });
    const reply = await apply({ suggestions: (await read('?kind=saturated')).items });
    expect(reply.body).toMatchObject({ paused_count: 0, sped_up_count: 1, draft_listing_limit: 200 });
    expect((await service.get(`/queries/${idOf['full weekly']}`)).schedule_period).toBe(5);
    expect((await read('?kind=saturated')).items).toMatchObject([
      { action: { listing_limit: 200, is_in_draft: true } },
    ]);
    expect(await service.list(`${pack.path}/versions`)).toHaveLength(1);

    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    expect((await service.list(`${pack.path}/versions`))[0].rules).toMatchObject({
      max_retries: 7,
      listing_limit: 200,
    });
    expect(await labels()).toEqual(['barren', 'rejected']);
  });

  it('forgets what was rejected under other rules', async () => {
    await service.ok('PATCH', pack.path, { rules: { business_rules: { quality: { min_resolution: 480 } } } });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    expect(await labels()).toEqual(['barren']);
  });

  it('names a rule that rejects nearly all that reaches it in a package, and the publish that set it', async () => {
    expect((await read()).blocking_rules).toEqual([]);
    const strict = await publishedPackage(service, { queries: ['a', 'b', 'c'] });
    async function publish(rules) {
      service.clock.advance(DAY);
      await service.ok('PATCH', strict.path, { rules });
      await service.ok('POST', `${strict.path}/publish`, { confirm: true });
    }
    const runAll = (run) => send(service, ...strict.sources.map((source) => report(source, service.clock.now(), run)));
    const blocking = async () => (await service.get(`${strict.path}/suggestions`)).blocking_rules;

    await runAll(written(0, 100));
    await publish({ business_rules: { popularity: { enabled: true, min_views: 500_000 } } });
    await publish({ max_retries: 1 });
    // The earlier rule rejects more, and no source has run often enough to be judged alone.
    await runAll(both(rejected(100, 30, 'blacklist'), rejected(200, 19, 'popularity'), written(300, 1)));
    expect(await blocking()).toMatchObject([
      { rule_id: 'popularity', run_count: 3, reached_count: 60, rejected_count: 57, set_by: { version_number: 2 } },
    ]);
    await send(service, report(strict.sources[0], service.clock.now(), written(400, 1)));
    expect(await blocking()).toEqual([]);

    await runAll(rejected(500, 100, 'popularity'));
    expect(await blocking()).toHaveLength(1);
    await publish({ business_rules: { popularity: { min_views: 1000 } } });
    expect(await blocking()).toEqual([]);
  });

  it('has none for a package that was never published', async () => {
    const { package_id } = await service.ok('POST', '/strategy-packages', {
      name: 'New',
      owner: 'ops',
      description: '-',
    });
    expect(await service.get(`/strategy-packages/${package_id}/suggestions`)).toMatchObject({ items: [] });
  });
});
