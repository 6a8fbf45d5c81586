import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { publishedPackage } from '../support/packages.ts';
import { signedInUser } from '../support/people.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const now = () => service.clock.now().getTime();
const stateOf = async (pack) => {
  await service.sync();
  const { status, attention_reasons } = await service.get(pack.path);
  return [status, ...attention_reasons];
};
const notificationsOf = async (pack) =>
  (await service.context.db.query(sql`SELECT kind FROM notification WHERE package_id = ${pack.id}`)).map(
    (row) => row.kind,
  );
const yielding = (source, ingested, dropped) =>
  report(source, now(), { candidates: [...candidates(0, ingested, 4, now()), ...candidates(1000, dropped, 0, now())] });

describe('a package needs attention', () => {
  it('when its last three tasks failed', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b', 'c'] });
    for (let attempt = 1; attempt <= 4; attempt++) {
      const { items } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 3 });
      await send(service, ...items.map((task) => report(task, now(), { status: 'failed', error_code: 'BROKEN' })));
      service.clock.advance(HOUR);
    }
    expect(await stateOf(pack)).toEqual(['running']);
    service.clock.advance(DAY);
    expect(await stateOf(pack)).toEqual(['needs_attention', 'TASKS_FAILING']);
    expect(await service.list(`${pack.path}/failed-tasks`)).toMatchObject(
      Array(3).fill({ error_code: 'BROKEN', attempt_count: 4, is_reported: true }),
    );
    expect(await service.list(`/inbox?kind=tasks_failed&package_id=${pack.id}`)).toMatchObject([
      { data: { count: 3, reason_code: 'BROKEN', from: '2026-03-10' } },
    ]);
  });

  it('when their leases ran out, which lists each run and each failure', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b', 'c'] });
    for (let attempt = 1; attempt <= 4; attempt++) {
      await service.ok('POST', '/worker/tasks:lease', { worker_id: 'silent', limit: 3 });
      expect(await service.list(`${pack.path}/failed-tasks`)).toEqual([]);
      service.clock.advance(HOUR);
      await service.sync();
    }
    service.clock.advance(DAY);
    expect(await stateOf(pack)).toEqual(['needs_attention', 'TASKS_FAILING']);
    expect(await service.list(`${pack.path}/task-runs`)).toMatchObject(Array(12).fill({ error_code: 'LEASE_EXPIRED' }));
    expect(await service.list(`/inbox?kind=tasks_failed&package_id=${pack.id}`)).toMatchObject([
      { data: { count: 3, reason_code: 'LEASE_EXPIRED' } },
    ]);

    const labelsOf = async (query) =>
      (await service.list(`${pack.path}/failed-tasks?${query}`)).map((task) => task.source_label).sort();
    expect(await labelsOf('page_size=1')).toEqual(['a', 'b', 'c']);
    expect(await labelsOf('from=2026-03-11&to=2026-03-11')).toEqual(['a', 'b', 'c']);
    expect([await labelsOf('to=2026-03-10'), await labelsOf('from=2026-03-12')]).toEqual([[], []]);
    expect(await service.list(`${pack.path}/failed-tasks?source_id=${pack.sources[1].source_id}`)).toMatchObject([
      {
        source_label: 'b',
        failed_at: '2026-03-11T19:10:00.000+08:00',
        error_code: 'LEASE_EXPIRED',
        attempt_count: 4,
        worker_id: 'silent',
        is_reported: false,
      },
    ]);
    const viewer = await signedInUser(service, 'boss', 'viewer');
    expect((await viewer.get(`${pack.path}/failed-tasks`)).items).toMatchObject(Array(3).fill({ worker_id: null }));
  });

  it('from 24 hours after its first run, while its ingest rate is under the threshold, and says so once', async () => {
    const pack = await publishedPackage(service, { queries: ['barren'] });
    await send(service, yielding(pack.sources[0], 1, 20));
    service.clock.advance(DAY - MINUTE);
    expect(await stateOf(pack)).toEqual(['running']);
    service.clock.advance(MINUTE);
    expect(await stateOf(pack)).toEqual(['needs_attention', 'LOW_INGEST_RATE']);
    expect((await service.list('/strategy-packages?only_abnormal=true')).map((item) => item.package_id)).toContain(
      pack.id,
    );
    await service.sync();
    expect(await notificationsOf(pack)).toEqual(['package_needs_attention']);

    await send(service, yielding(pack.sources[0], 10, 0));
    expect(await stateOf(pack)).toEqual(['running']);
  });

  it('but not at exactly the threshold, nor when nothing was fetched', async () => {
    const exact = await publishedPackage(service, { queries: ['five percent'] });
    const empty = await publishedPackage(service, { queries: ['nothing'] });
    await send(service, yielding(exact.sources[0], 1, 19), yielding(empty.sources[0], 0, 0));
    service.clock.advance(2 * DAY);
    expect([await stateOf(exact), await stateOf(empty)]).toEqual([['running'], ['running']]);
  });
});

describe('a package whose intake collapsed', () => {
  /** Counts-only runs at a perfect rate: for each source, what it ingested in each week up to yesterday. */
  async function withWeeks(weeksOf) {
    const pack = await publishedPackage(service, { queries: weeksOf.map((_, index) => `source ${index}`) });
    const runs = pack.sources.flatMap((source, index) =>
      weeksOf[index].flatMap((count, week, { length }) => {
        const start = now() - 7 * (length - week) * DAY;
        return [bringing(source, 0, start), bringing(source, count, start + 6 * DAY)];
      }),
    );
    await service.ok('POST', '/worker/reports', ndjson(runs));
    return pack;
  }
  const bringing = (source, count, at = now()) =>
    report(source, at, { counts: { candidate_count: count, asset_write_count: count } });
  const FLAGGED = ['needs_attention', 'INTAKE_COLLAPSED'];

  it('is flagged once, stays so through low weeks and a small rise, and is cleared when intake returns', async () => {
    const pack = await withWeeks([[200, 200, 49]]);
    expect(await stateOf(pack)).toEqual(FLAGGED);
    service.clock.advance(21 * DAY);
    await send(service, bringing(pack.sources[0], 99));
    expect(await stateOf(pack)).toEqual(FLAGGED);
    await send(service, bringing(pack.sources[0], 1));
    expect(await stateOf(pack)).toEqual(['running']);
    expect(await notificationsOf(pack)).toEqual(['package_needs_attention']);
  });

  it('is let go after four weeks, when the low level has become its usual one', async () => {
    const pack = await withWeeks([[200, 0]]);
    expect(await stateOf(pack)).toEqual(FLAGGED);
    service.clock.advance(27 * DAY);
    expect(await stateOf(pack)).toEqual(FLAGGED);
    service.clock.advance(DAY);
    expect(await stateOf(pack)).toEqual(['running']);
  });

  it('is not one that fell less, was small, had a burst, or only brought in its backlog', async () => {
    const packs = [await withWeeks([[200, 50]]), await withWeeks([[49, 0]]), await withWeeks([[20, 900, 20]])];
    const young = await withWeeks([[0, 0]]);
    await send(service, bringing(young.sources[0], 500, now() - 14 * DAY));
    for (const pack of [...packs, young]) expect(await stateOf(pack)).toEqual(['running']);
  });

  it('is not one that somebody paused, as a whole or in the sources that fell', async () => {
    const [whole, part] = [
      await withWeeks([[200, 0]]),
      await withWeeks([
        [400, 0],
        [60, 60],
      ]),
    ];
    const setStatus = (source, status) => service.ok('PATCH', `/queries/${source.source_id}`, { status });
    expect([await stateOf(whole), await stateOf(part)]).toEqual([FLAGGED, FLAGGED]);

    for (const step of ['pause', 'resume']) await service.ok('POST', `${whole.path}/${step}`, { confirm: true });
    expect(await stateOf(whole)).toEqual(['running']);
    await setStatus(part.sources[1], 'paused');
    expect(await stateOf(part)).toEqual(FLAGGED);
    await setStatus(part.sources[0], 'paused');
    expect(await stateOf(part)).toEqual(['running']);
    await setStatus(part.sources[0], 'active');
    expect(await stateOf(part)).toEqual(['running']);
  });
});

it('a report in the quality queue raises one alert, however often it comes', async () => {
  const pack = await publishedPackage(service, { queries: ['liar'] });
  const bad = report(pack.sources[0], now(), { counts: { candidate_count: 1, asset_write_count: 2 } });
  await send(service, bad);
  service.clock.advance(2 * HOUR);
  await send(service, bad);
  expect(await notificationsOf(pack)).toEqual(['quality_alert']);
});
