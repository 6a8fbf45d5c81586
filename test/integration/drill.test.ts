import { beforeAll, describe, expect, test } from 'vitest';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, report, send, videoUrl } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const NOW = '2026-03-10T09:00:00+08:00';
const EARLIER = '2026-03-07T00:00:00+08:00';
const LONG_AGO = '2025-01-05T23:59:59.999+08:00';
const ODD_RUN = "a/b'运行 ?";
const sum = (rows, name) => rows.reduce((total, row) => total + row[name], 0);
const idsOf = (videos) => videos.map((video) => `${video.run_id} ${video.candidate_id}`);
const errorOf = async (path) => {
  const { status, body } = await service.call('GET', path);
  return [status, body.error?.code];
};

describe('a history with a revision, a void and a counts-only run', () => {
  let pack, other, query, account, legacy;
  const step = (stage, result, rest) => ({ stage, result, processed_at: NOW, ...rest });
  const rejectedTwice = {
    candidate_id: 'twice',
    url: 'https://youtu.be/v0000000050?t=5',
    title: 'ÉCLAIR 100%',
    steps: [
      step('canonicalized', 'pass'),
      step('business_passed', 'reject', { rule_id: 'year', rule_version: '2', reason_code: 'OLD' }),
      step('business_passed', 'reject', { rule_id: 'language', rule_version: '1', reason_code: 'OTHER' }),
    ],
  };

  beforeAll(async () => {
    pack = await publishedPackage(service, {
      queries: ['Dunks', 'legacy'],
      accounts: [{ url: 'https://www.youtube.com/@nba', name: 'NBA' }],
    });
    other = await publishedPackage(service, { queries: ['elsewhere'] });
    [query, legacy, account] = pack.sources;
    const run = (source, run_id, at, rest) => report({ ...source, run_id }, at, rest);
    const waiting = candidate(60, 2, NOW);
    waiting.steps.pop();
    await send(
      service,
      run(query, 'revised', NOW, { candidates: candidates(90, 3, 4, NOW) }),
      run(query, 'void', EARLIER, { candidates: candidates(2, 2, 4, EARLIER) }),
      run(query, 'ancient', LONG_AGO, { candidates: candidates(70, 2, 4, LONG_AGO) }),
      run(account, ODD_RUN, EARLIER, { candidates: [candidate(1, 4, EARLIER)] }),
      run(account, 'waiting', NOW, { status: 'filtered', candidates: [waiting] }),
      run(legacy, 'counts', NOW, { counts: { candidate_count: 10, asset_write_count: 4 } }),
      run(other.sources[0], 'elsewhere', NOW, { candidates: [candidate(1, 1, NOW)] }),
    );
    const dropped = [0, 1, 2, 3].map((depth) => candidate(10 + depth, depth, NOW));
    await send(
      service,
      run(query, 'revised', NOW, { revision: 2, candidates: [...candidates(1, 5, 4, NOW), ...dropped, rejectedTwice] }),
      run(query, 'void', EARLIER, { revision: 2, status: 'voided' }),
    );
  });

  test('runs, videos and the breakdown agree with the metrics', async () => {
    const metrics = await service.get(`${pack.path}/metrics`);
    expect(metrics).toMatchObject({ candidate_count: 22, ingested_count: 9, undeduplicated_count: 4 });
    const runs = await service.list(`${pack.path}/task-runs?from=${metrics.from}`);
    for (const name of ['candidate_count', 'asset_write_count', 'ingested_count']) {
      expect(sum(runs, name)).toBe(metrics[name]);
    }
    const counts = {};
    for (const status of ['ingested', 'duplicate', 'written', 'pending', 'dropped', 'all']) {
      counts[status] = (await service.list(`${pack.path}/videos?from=${metrics.from}&status=${status}`)).length;
    }
    expect(counts).toEqual({ ingested: 5, duplicate: 1, written: 6, pending: 1, dropped: 5, all: 12 });
    const dropped = await service.list(`${pack.path}/videos?status=dropped`);
    const byYear = dropped.filter(({ dropped_at }) => dropped_at.rule_id === 'year');
    expect(byYear).not.toEqual([]);
    expect(await service.list(`${pack.path}/videos?rule_id=year&page_size=1`)).toEqual(byYear);
    for (const stage of ['canonicalized', 'business_passed', 'downloaded', 'asset_written']) {
      const atStage = dropped.filter(({ dropped_at }) => dropped_at.stage === stage);
      expect(atStage).not.toEqual([]);
      expect(await service.list(`${pack.path}/videos?stage=${stage}&status=all`)).toEqual(atStage);
    }
    const { from, to, candidate_count, ingested_count, losses } = metrics;
    const funnel = { from, to, candidate_count, ingested_count, losses };
    expect(await service.get(`${pack.path}/filter-breakdown`)).toMatchObject({ ...funnel, detail: 'partial' });
    const listed = await service.get(`/queries/${query.source_id}`);
    const ofQuery = await service.list(`/queries/${query.source_id}/task-runs?from=${metrics.from}`);
    expect(sum(ofQuery, 'ingested_count')).toBe(listed.ingested_count_7d);
  });

  test('pages neither skip nor repeat, over ties and gaps of years', async () => {
    const runs = await service.list(`${pack.path}/task-runs?page_size=1`);
    expect(runs.map((run) => run.run_id)).toEqual(['waiting', 'revised', 'counts', ODD_RUN, 'ancient']);
    const whole = await service.list(`${pack.path}/videos?status=all`);
    expect(new Set(idsOf(whole)).size).toBe(14);
    expect(await service.list(`${pack.path}/videos?status=all&page_size=3`)).toEqual(whole);
  });

  test('filters narrow the lists', async () => {
    const videos = async (filters) => idsOf(await service.list(`${pack.path}/videos?${filters}`));
    expect(await videos(`status=all&keyword=${encodeURIComponent('éclair 100%')}`)).toEqual(['revised twice']);
    expect(await videos('source_type=account')).toEqual([`${ODD_RUN} c1`]);
    expect(await videos('to=2025-01-05')).toEqual(['ancient c70', 'ancient c71']);
    expect(await videos('platform=tiktok')).toEqual([]);
    expect(await videos('run_id=elsewhere&status=all')).toEqual([]);
    expect(await service.list(`${pack.path}/task-runs?keyword=dunk`)).toHaveLength(2);
    expect(await service.list(`/accounts/${account.source_id}/task-runs?status=filtered`)).toMatchObject([
      { run_id: 'waiting', download_pending_count: 1 },
    ]);
  });

  test('a video keeps its original URL and its whole chain, under the ids that SQL shows', async () => {
    const path = `/task-runs/${encodeURIComponent(ODD_RUN)}/videos`;
    const [video] = await service.list(path);
    expect(video).toMatchObject({
      package_id: pack.id,
      package_name: pack.name,
      version_number: 1,
      source_id: account.source_id,
      source_label: 'NBA',
      business_day: '2026-03-07',
      asset_id: 'youtube:v0000000001',
      original_url: videoUrl(1),
      is_primary: true,
      dropped_at: null,
    });
    const { rows } = await service.ok('POST', '/sql', {
      query: "SELECT download_task_id, asset_id FROM asset_attribution WHERE source_type = 'account'",
    });
    expect(rows).toEqual([[video.download_task_id, video.asset_id]]);

    const traced = await service.get('/task-runs/revised/videos/twice');
    expect(traced).toMatchObject({
      original_url: rejectedTwice.url,
      asset_id: null,
      download_task_id: null,
      dropped_at: { stage: 'business_passed', rule_id: 'year', rule_version: '2', reason_code: 'OLD' },
    });
    expect(traced.steps).toMatchObject([
      { stage: 'candidate_saved' },
      { stage: 'canonicalized', result: 'pass' },
      { rule_id: 'year', result: 'reject' },
      { rule_id: 'language', result: 'reject' },
    ]);
  });

  test('a candidate is lost once, at its first rejection', async () => {
    const { stages, detail } = await service.get('/task-runs/revised/filter-breakdown');
    expect(detail).toBe('complete');
    expect(stages.map((stage) => stage.lost_count)).toEqual([1, 2, 1, 1]);
    expect(stages.map((stage) => sum(stage.rules, 'rejected_count'))).toEqual([1, 2, 1, 1]);
    expect(stages[1].rules).toMatchObject([
      { rule_id: 'quality', tried_count: 8, rejected_count: 1, share_of_fetched: 0.1 },
      { rule_id: 'year', tried_count: 1, reasons: [{ reason_code: 'OLD', rejected_count: 1 }] },
      { rule_id: 'language', tried_count: 1, rejected_count: 0 },
    ]);
    expect((await service.get(`/queries/${query.source_id}/filter-breakdown`)).stages).toEqual(stages);
  });

  test('what was not reported is not estimated', async () => {
    expect(await service.get('/task-runs/counts')).toMatchObject({
      canonical_count: null,
      not_written_count: 6,
      write_rate: 0.4,
      task_id: null,
      frequency_decision: null,
    });
    const breakdown = await service.get(`/queries/${legacy.source_id}/filter-breakdown`);
    expect(breakdown).toMatchObject({ detail: 'not_reported', losses: { unexplained: 6 } });
    expect(breakdown.stages).toMatchObject(Array(4).fill({ lost_count: null, rules: [] }));
  });

  test('a URL leads to every run that fetched it, and to none that no longer counts', async () => {
    const trace = (url, rest = '') => service.list(`/videos:trace?url=${encodeURIComponent(url)}${rest}`);
    expect(await trace('https://youtu.be/v0000000001', '&page_size=1')).toMatchObject([
      { run_id: 'revised', status: 'duplicate' },
      { run_id: 'elsewhere', package_id: other.id, dropped_at: { stage: 'business_passed' } },
      { run_id: ODD_RUN, is_primary: true },
    ]);
    expect(await trace('youtube:v0000000002')).toMatchObject([{ run_id: 'revised', is_primary: true }]);
    expect(await trace(videoUrl(1), '&status=ingested&page_size=1')).toMatchObject([{ run_id: ODD_RUN }]);
    expect(await trace(videoUrl(90))).toEqual([]);
  });

  test("a day's sample holds still until its seed changes", async () => {
    const sample = async (rest) => idsOf(await service.list(`${pack.path}/videos:sample?${rest}`));
    const whole = await sample('size=50');
    expect(whole.toSorted()).toEqual(['revised c2', 'revised c3', 'revised c4', 'revised c5']);
    expect(await sample('size=2')).toEqual(whole.slice(0, 2));
    expect(await sample('seed=again')).not.toEqual(whole);
    expect(await sample('day=2026-03-08')).toEqual([]);
  });

  test('bad requests are told why', async () => {
    const expected = [
      ['/task-runs/void', 404, 'RUN_VOIDED'],
      ['/task-runs/nothing/videos', 404, 'RUN_NOT_FOUND'],
      ['/task-runs/revised/videos/c90', 404, 'CANDIDATE_NOT_FOUND'],
      ['/strategy-packages/nothing/videos', 404, 'PACKAGE_NOT_FOUND'],
      [`/accounts/${query.source_id}/task-runs`, 404, 'SOURCE_NOT_FOUND'],
      [`${pack.path}/videos?page_token=x`, 400, 'INVALID_PAGE_TOKEN'],
      [`${pack.path}/videos?from=2026-03-02&to=2026-03-01`, 400, 'INVALID_RANGE'],
      ['/videos:trace?url=https://www.youtube.com/@nba', 400, 'NOT_A_VIDEO_URL'],
      ['/videos:trace?url=hello', 400, 'NOT_A_VIDEO_URL'],
    ];
    for (const [path, ...error] of expected) expect(await errorOf(path), path).toEqual(error);
  });

  test("a deleted source's history stays readable", async () => {
    await service.ok('DELETE', `/accounts/${account.source_id}?confirm=true`);
    expect(await service.list(`/accounts/${account.source_id}/videos`)).toMatchObject([
      { source_label: 'NBA', is_source_deleted: true },
    ]);
  });
});

test('a leased run shows its task and period, and only earlier tasks make a video known to the source', async () => {
  const { lease, runNow } = schedulingOf(service);
  const pack = await publishedPackage(service, { queries: ['first', 'second'] });
  const [source, neighbour] = pack.sources;
  const leaseSource = async () => {
    await runNow(source);
    return (await lease()).find((task) => task.source_id === source.source_id);
  };
  const check = async ({ run_id }) => {
    const urls = [videoUrl(1000), videoUrl(2000), videoUrl(3000), 'no video'];
    const { items } = await service.ok('POST', '/worker/assets:check', { run_id, urls });
    expect(items.map((item) => item.url)).toEqual(urls);
    return items.map((item) => [item.written_by_source, item.in_library].map(Number).join(''));
  };
  const now = service.clock.now();
  const first = await leaseSource();
  await send(
    service,
    report(first, now, { candidates: candidates(1000, 150, 4, now) }),
    report(neighbour, now, { candidates: [candidate(2000, 4, now)] }),
  );
  expect(await service.get(`/task-runs/${first.run_id}`)).toMatchObject({
    task_id: first.task_id,
    attempt: 1,
    schedule_period_before: 7,
    schedule_period_after: 5,
    frequency_decision: 'sped_up',
  });
  expect(await check(first)).toEqual(['01', '01', '00', '00']);

  const second = await leaseSource();
  expect(await check(second)).toEqual(['11', '01', '00', '00']);
  await send(service, report(first, now, { revision: 2, status: 'voided' }));
  expect(await check(second)).toEqual(['00', '01', '00', '00']);
  expect((await service.call('POST', '/worker/assets:check', { run_id: 'nothing', urls: [] })).status).toBe(404);
});
