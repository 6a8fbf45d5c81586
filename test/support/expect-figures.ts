import { expect } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { businessDayOf, modelOf } from './figures-model.ts';

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

/** Every kind of figure that the service shows at `now` is what the model makes of these reports. */
export async function expectFiguresOfModel(service, packs, reports, now) {
  const model = modelOf(reports);
  const rowsOf = async (query) => (await service.ok('POST', '/sql', { query })).rows;
  const week = Array.from({ length: 7 }, (_, daysBack) => businessDayOf(now - daysBack * DAY));
  for (const { id: package_id, path } of packs) {
    expect(await service.get(`${path}/metrics`)).toMatchObject(model.sum({ package_id }));
    for (const day of await service.list(`${path}/daily`)) {
      expect(day).toMatchObject(model.sum({ package_id, business_day: day.business_day }));
    }
    for (const source of [...(await service.list(`${path}/queries`)), ...(await service.list(`${path}/accounts`))]) {
      const days = week.map((business_day) => model.sum({ source_id: source.source_id, business_day }));
      const inWeek = (name) => days.reduce((total, day) => total + day[name], 0);
      expect([source.candidate_count_7d, source.ingested_count_7d]).toEqual(
        ['candidate_count', 'ingested_count'].map(inWeek),
      );
    }
  }
  expect((await service.get('/overview')).library_total).toBe(model.libraryTotal);
  const runs = await rowsOf(`SELECT ${Object.keys(model.runs[0]).join(', ')} FROM task_run`);
  expect(sorted(runs)).toEqual(sorted(model.runs.map(Object.values)));
  const primaries = await rowsOf('SELECT run_id, candidate_id FROM asset_attribution WHERE is_primary');
  expect(sorted(primaries)).toEqual(sorted(model.primaries.map((write) => [write.run_id, write.candidate_id])));
}

export const failedChecks = async (service) =>
  (await service.ok('POST', '/system/verify')).checks.filter((check) => check.differing_subjects > 0);
