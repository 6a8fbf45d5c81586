import excel from 'exceljs';
import { beforeAll, describe, expect, it } from 'vitest';
import { addDays } from '../../core/calendar.ts';
import { DAY, HOUR } from '../../core/clock.ts';
import { DIMENSION_NAMES } from '../../core/figures.ts';
import { addMeasures } from '../../warehouse/model.ts';
import { sumRollup } from '../../warehouse/read/rollups.ts';
import { publishedPackage } from '../support/packages.ts';
import { signedInUser } from '../support/people.ts';
import { candidate, candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const now = () => service.clock.now().getTime();
const rowsOf = async (query) => (await service.ok('POST', '/sql', { query })).rows;
const ingestedBySource = async (pack) => {
  const listed = await service.list(`${pack.path}/queries`);
  return pack.sources.map(({ source_id }) => listed.find((row) => row.source_id === source_id).ingested_count_7d);
};

describe('figures', () => {
  it('count a funnel, name each loss, and count a repeated report once', async () => {
    const pack = await publishedPackage(service, { queries: ['rich', 'poor'] });
    const [rich, poor] = pack.sources;
    const first = report(rich, now(), {
      candidates: [...candidates(0, 25, 4, now()), ...candidates(100, 3, 1, now()), ...candidates(200, 2, 0, now())],
    });
    const second = report(poor, now(), { candidates: [...candidates(24, 2, 4, now() + 1), candidate(300, 2, now())] });
    await send(service, second, first, first);
    await send(service, first);

    expect(await service.get(`${pack.path}/metrics`)).toMatchObject({
      candidate_count: 33,
      canonical_count: 31,
      business_pass_count: 28,
      download_success_count: 27,
      asset_write_count: 27,
      ingested_count: 26,
      ingest_rate: 26 / 33,
      run_count: 2,
      losses: { not_canonical: 2, rejected_by_rules: 3, download_failed: 1, already_in_package: 1, unexplained: 0 },
    });
    expect(await ingestedBySource(pack)).toEqual([25, 1]);
    const days = await service.list(`${pack.path}/daily`);
    expect(days.map((day) => day.ingest_rate)).toEqual([null, null, null, null, null, null, 26 / 33]);

    const count = async (view, where = '1') =>
      (await rowsOf(`SELECT count() FROM ${view} WHERE package_id = '${pack.id}' AND ${where}`))[0][0];
    expect(await count('task_run')).toBe(2);
    expect(await count('candidate_video')).toBe(33);
    expect(await count('processing_result', "stage = 'candidate_saved'")).toBe(33);
    expect(await count('processing_result', "stage = 'business_passed' AND result = 'reject'")).toBe(3);
    expect(await count('download_task')).toBe(28);
    expect(await count('asset_attribution')).toBe(27);
    expect(await count('asset_attribution', 'is_primary')).toBe(26);
    expect(await rowsOf(`SELECT bucket, ingested_count FROM package_15min WHERE package_id = '${pack.id}'`)).toEqual([
      ['2026-03-10T12:00:00.000+08:00', 26],
    ]);
  });

  it('give a primary to a late report of an earlier write, and back when it is voided', async () => {
    const pack = await publishedPackage(service, { queries: ['today', 'earlier'] });
    const [today, earlier] = pack.sources;
    await send(service, report(today, now(), { candidates: candidates(1000, 3, 4, now()) }));
    const late = report(earlier, now() - 2 * DAY, { candidates: candidates(1002, 2, 4, now() - 2 * DAY) });
    await send(service, late);
    const ingestedByDay = async () => (await service.list(`${pack.path}/daily`)).map((day) => day.ingested_count);
    expect(await ingestedByDay()).toEqual([0, 0, 0, 0, 2, 0, 2]);

    await send(service, { ...late, revision: 2, status: 'voided' });
    expect(await ingestedByDay()).toEqual([0, 0, 0, 0, 0, 0, 3]);
    expect(await ingestedBySource(pack)).toEqual([3, 0]);
  });

  it('count a video in each package that wrote it, and once in the library', async () => {
    const before = await service.get('/overview');
    for (const name of ['one', 'another']) {
      const pack = await publishedPackage(service, { name, queries: ['shared'] });
      await send(service, report(pack.sources[0], now(), { candidates: candidates(2000, 4, 4, now()) }));
    }
    expect(await service.get('/overview')).toMatchObject({
      ingested_count_7d: before.ingested_count_7d + 8,
      library_total: before.library_total + 4,
      active_query_count: before.active_query_count + 2,
    });
    const { series } = await service.get('/overview/trend');
    expect(series.find(({ label }) => label === 'another').ingested_count).toEqual([0, 0, 0, 0, 0, 0, 4]);
    const listed = (await service.list('/strategy-packages')).find(({ name }) => name === 'another');
    expect(listed).toMatchObject({ ingested_count_7d: 4, last_run_at: '2026-03-10T12:00:00.000+08:00' });
  });

  it.each(['candidate_count', 'ingested_count'])('give the largest series by %s, and sum the rest', async (by) => {
    const sum = (values) => values.reduce((total, value) => total + value, 0);
    const whole = await service.get('/overview/trend');
    const ranked = whole.series.toSorted((a, b) => sum(b[by]) - sum(a[by]));
    const rest = ranked.slice(2);
    const byDay = (name) => whole.periods.map((_, day) => sum(rest.map((one) => one[name][day])));
    expect(whole.other).toBeNull();
    expect(await service.get(`/overview/trend?top=2&top_by=${by}`)).toEqual({
      ...whole,
      series: whole.series.filter((one) => !rest.includes(one)),
      other: { series_count: 2, candidate_count: byDay('candidate_count'), ingested_count: byDay('ingested_count') },
    });
  });

  it('split and filter by every declared dimension, alone and in pairs, to the same total', async () => {
    const pack = await publishedPackage(service, { queries: ['today', 'earlier'] });
    const runOf = (source, first, at) => report(source, at, { candidates: candidates(first, 3, 4, at) });
    await send(service, runOf(pack.sources[0], 2500, now()), runOf(pack.sources[1], 2510, now() - 1.1 * DAY));
    const ofPackage = { package_id: [pack.id] };
    const read = (dimensions, filters) => sumRollup(service.context.clickhouse, { dimensions, filters });
    const [total] = await read([], ofPackage);
    expect(total).toMatchObject({ run_count: 2, ingested_count: 6 });

    for (const [index, name] of DIMENSION_NAMES.entries()) {
      const [first] = await read([name], ofPackage);
      expect(await read([name], { ...ofPackage, [name]: [first[name]] })).toEqual([first]);
      for (const other of DIMENSION_NAMES.slice(index + 1)) {
        expect(addMeasures(await read([name, other], ofPackage)), `${name} and ${other}`).toEqual(total);
      }
    }
  });

  it('show the downloads of a filtered run as pending', async () => {
    const pack = await publishedPackage(service, { queries: ['slow'] });
    const waiting = candidates(3000, 2, 2, now()).map((item) => ({ ...item, steps: item.steps.slice(0, 2) }));
    await send(service, report(pack.sources[0], now(), { status: 'filtered', candidates: waiting }));
    expect((await service.get(`${pack.path}/metrics`)).losses).toMatchObject({
      download_pending: 2,
      download_failed: 0,
    });
    expect(await rowsOf(`SELECT DISTINCT status FROM download_task WHERE package_id = '${pack.id}'`)).toEqual([
      ['pending'],
    ]);
  });

  it('page through a long range of days, and refuse a backward one', async () => {
    const pack = await publishedPackage(service, { queries: ['quiet'] });
    const path = `${pack.path}/daily?from=2024-01-01&to=2025-01-02`;
    expect((await service.get(path)).items).toHaveLength(366);
    expect((await service.list(path)).slice(-3).map((day) => day.business_day)).toEqual([
      '2024-12-31',
      '2025-01-01',
      '2025-01-02',
    ]);
    const backward = await service.call('GET', `${pack.path}/metrics?from=2026-03-11&to=2026-03-10`);
    expect([backward.status, backward.body.error.code]).toEqual([400, 'INVALID_RANGE']);
  });
});

describe('Explore', () => {
  const WEEKS = { from: '2026-03-04', to: '2026-03-10', compare: { from: '2026-02-25', to: '2026-03-03' } };
  let pack, bySource, viewer;

  beforeAll(async () => {
    pack = await publishedPackage(service, { name: '=1+1', queries: ['rising', 'stopped', 'steady'] });
    const [rising, stopped, steady] = pack.sources;
    const wrote = (source, count, at) =>
      report(source, at, { counts: { candidate_count: 20, asset_write_count: count } });
    const [today, weekBefore] = [now() - HOUR, now() - HOUR - 7 * DAY];
    await send(
      service,
      ...[wrote(rising, 5, today), wrote(rising, 1, weekBefore), wrote(rising, 20, weekBefore + 2 * HOUR)],
      ...[wrote(stopped, 9, weekBefore), wrote(steady, 2, today), wrote(steady, 2, weekBefore)],
    );
    await service.ok('DELETE', `/queries/${stopped.source_id}?confirm=true`);
    bySource = {
      ...WEEKS,
      measures: ['ingested_count'],
      dimensions: ['source_id'],
      filters: { package_id: [pack.id] },
    };
    viewer = await signedInUser(service, 'boss', 'viewer');
  });

  it('shows a viewer the source that fell to nothing, by name, and leaves no audit record', async () => {
    const { source_id } = pack.sources[1];
    const audited = await service.list('/audit-log');
    const sort = { by: 'ingested_count', of: 'change', direction: 'asc' };
    const { body: answer } = await viewer.call('POST', '/explore', { ...bySource, sort, limit: 1 });
    expect(answer).toMatchObject({
      rows: [
        { source_id, ingested_count: 0, previous: { ingested_count: 9 } },
        { source_id: null, ingested_count: 7, previous: { ingested_count: 3 }, is_other: true },
      ],
      total: { ingested_count: 7, previous: { ingested_count: 12 } },
      row_count: 3,
      labels: {
        package_id: { [pack.id]: { label: '=1+1', is_sample: false, is_deleted: false } },
        source_id: { [source_id]: { label: 'stopped', is_deleted: true, package_name: '=1+1' } },
      },
      has_sample_data: false,
      updated_at: '2026-03-10T12:00:00.000+08:00',
    });
    expect(await service.list('/audit-log')).toEqual(audited);
  });

  it("downloads the rows in either language, and users' text stays text", async () => {
    const download = (search, query) => viewer.call('POST', `/explore:export?${search}`, { ...bySource, ...query });
    const csv = await download('format=csv', { limit: 2, sort: { by: 'ingested_count', of: 'change_size' } });
    expect(csv.headers.get('content-disposition')).toBe(
      'attachment; filename="Ingested by Source 2026-03-04 to 2026-03-10 (filtered).csv"',
    );
    expect(csv.bytes.toString().split('\r\n')).toEqual([
      '\uFEFFSource,Source ID,Ingested,Ingested (2026-02-25 to 2026-03-03 12:00),Ingested (change),Notes',
      `stopped,${pack.sources[1].source_id},0,9,-9,deleted`,
      `rising,${pack.sources[0].source_id},5,1,4,`,
      'The other row,,2,2,0,',
      '',
    ]);

    const byPackage = { dimensions: ['package_id', 'platform'], measures: ['ingest_rate'], compare: undefined };
    expect((await download('format=csv', byPackage)).bytes.toString()).toContain(`\r\n'=1+1,${pack.id},YouTube,0.175`);
    const workbook = await new excel.Workbook().xlsx.load((await download('language=zh', byPackage)).bytes);
    expect(workbook.worksheets[0].getSheetValues().flat()).toEqual([
      ...['策略包', '策略包 ID', '平台', '入库率'],
      ...['=1+1', pack.id, 'YouTube', 0.175],
    ]);
    const byDay = { dimensions: ['business_day'], from: WEEKS.to, compare: undefined };
    const days = await new excel.Workbook().xlsx.load((await download('format=xlsx', byDay)).bytes);
    expect(days.worksheets[0].getCell('A2').value).toEqual(new Date(WEEKS.to));
  });

  it.each([
    [3660, [], {}],
    [731, ['category_l1'], {}],
    [366, ['month', 'source_id'], {}],
    [366, ['business_day', 'hour'], {}],
    [92, ['hour'], { category_l1: ['体育'] }],
  ])('takes %i days by %j with filters %j, and refuses one more on either side', async (max, dimensions, filters) => {
    const lastDays = (days) => ({ from: addDays(WEEKS.to, 1 - days), to: WEEKS.to });
    const ask = (ranges) =>
      service.call('POST', '/explore', { measures: ['run_count'], dimensions, filters, ...ranges });
    expect((await ask({ ...lastDays(max), compare: lastDays(max) })).status).toBe(200);
    for (const ranges of [lastDays(max + 1), { ...WEEKS, compare: lastDays(max + 1) }]) {
      const { status, body } = await ask(ranges);
      expect([status, body.error]).toMatchObject([
        400,
        { code: 'RANGE_TOO_WIDE', message: expect.stringContaining(`at most ${max} days`), details: { max } },
      ]);
    }
  });

  it.each([
    [{ dimensions: ['week', 'hour', 'platform', 'package_id'] }, 'INVALID_REQUEST', '<=3'],
    [{ dimensions: ['week', 'week'] }, 'INVALID_REQUEST', 'twice'],
    [{ limit: 10_001 }, 'INVALID_REQUEST', '<=10000'],
    [{ filters: { source_id: Array(1001).fill('a') } }, 'INVALID_REQUEST', '<=1000'],
    [{ filters: { owner: ['ops'] } }, 'INVALID_REQUEST', 'owner'],
    [{ filters: { hour: ['7'] } }, 'INVALID_REQUEST', '00 to 23'],
    [{ filters: { week: ['2026-03-04'] } }, 'INVALID_REQUEST', 'Monday'],
    [{ compare: { from: '2026-03-02', to: '2026-03-01' } }, 'INVALID_RANGE', 'is after'],
    [{ sort: { by: 'platform' } }, 'INVALID_SORT', 'not among the dimensions'],
    [{ sort: { by: 'run_count', of: 'change' }, compare: undefined }, 'INVALID_SORT', 'compare'],
  ])('refuses a query that it cannot answer, and says why (%#)', async (query, code, words) => {
    const { status, body } = await service.call('POST', '/explore', { ...bySource, ...query });
    expect([status, body.error]).toMatchObject([400, { code, message: expect.stringContaining(words) }]);
  });
});
