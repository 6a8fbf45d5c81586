import { describe, expect, it } from 'vitest';
import { toHeaders } from '../../core/report/delivery.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const at = (time) => Date.parse(`2026-03-${time}+08:00`);
const written = (source, time, firstVideo, count) =>
  report(source, at(time), { candidates: candidates(firstVideo, count, 4, at(time)) });
const dayOf = async (pack, day) => (await service.list(`${pack.path}/daily?from=2026-03-${day}&to=2026-03-${day}`))[0];
const revisionsOf = async (pack) =>
  (await service.list(`${pack.path}/revisions`)).map(
    ({ business_day, before, after, cause }) =>
      `${business_day.slice(-2)} ${before.ingested_count}→${after.ingested_count} ${cause}`,
  );

describe('a day', () => {
  it('is sealed at 02:00 in Singapore, with what came before then', async () => {
    const pack = await publishedPackage(service, { queries: ['night'] });
    service.clock.set(at('11T01:59:59.999'));
    await send(service, written(pack.sources[0], '10T23:59:59.999', 0, 2));
    expect(await dayOf(pack, 10)).toMatchObject({ ingested_count: 2, is_sealed: false, sealed: null });

    service.clock.advance(1);
    await send(service, written(pack.sources[0], '10T12:00:00', 10, 1));
    expect(await dayOf(pack, 10)).toMatchObject({
      ingested_count: 3,
      is_sealed: true,
      is_revised: true,
      sealed: { ingested_count: 2 },
    });
    expect(await service.list(`${pack.path}/revisions`)).toMatchObject([
      {
        business_day: '2026-03-10',
        reason: 'late_report',
        actor: 'admin-token',
        created_at: '2026-03-11T02:00:00.000+08:00',
      },
    ]);
  });

  it('loses a primary to a late report and gets it back by a correction, each with a record', async () => {
    const pack = await publishedPackage(service, { queries: ['prompt', 'late'] });
    service.clock.set(at('12T12:00:00'));
    await send(service, written(pack.sources[0], '12T09:00:00', 100, 3));
    service.clock.set(at('13T03:00:00'));
    const late = written(pack.sources[1], '11T09:00:00', 102, 2);
    await send(service, late, late);
    expect((await revisionsOf(pack)).sort()).toEqual(['11 0→2 late_report', '12 3→2 late_report']);

    await send(service, { ...late, revision: 2, candidates: late.candidates.slice(1) }, late);
    expect((await revisionsOf(pack)).slice(0, 2).sort()).toEqual(['11 2→1 correction', '12 2→3 correction']);
    expect(await dayOf(pack, 11)).toMatchObject({ ingested_count: 1, sealed: { ingested_count: 0 } });
    expect(await dayOf(pack, 12)).toMatchObject({ ingested_count: 3, sealed: { ingested_count: 3 } });
    await send(service, late);
    expect(await revisionsOf(pack)).toHaveLength(4);
  });

  it('that a run moves out of is revised in its old package and its new', async () => {
    const [from, to] = [
      await publishedPackage(service, { queries: ['x'] }),
      await publishedPackage(service, { queries: ['x'] }),
    ];
    const run = written(from.sources[0], '12T09:00:00', 200, 1);
    await send(service, run);
    await send(service, { ...written(to.sources[0], '11T09:00:00', 200, 1), run_id: run.run_id, revision: 2 });
    expect([await revisionsOf(from), await revisionsOf(to)]).toEqual([
      ['12 1→0 correction', '12 0→1 late_report'],
      ['11 0→1 correction'],
    ]);
  });

  it('is sealed on the next start if the service was down, with what still waited in the log', async () => {
    const pack = await publishedPackage(service, { queries: ['unread'] });
    service.clock.set(at('13T20:00:00'));
    const run = written(pack.sources[0], '13T19:00:00', 300, 4);
    const headers = toHeaders({
      origin: 'live',
      actor: 'w',
      reason: null,
      batch_id: null,
      received_at: service.clock.now(),
    });
    // The warehouse cannot take the report before the service goes down.
    service.context.logger.level = 'silent';
    service.context.clickhouse.insert = () => Promise.reject(new Error('down'));
    await service.context.log.append([{ key: run.run_id, value: Buffer.from(JSON.stringify(run)), headers }]);
    await service.restart(() => service.clock.set(at('17T08:00:00')));
    service.context.logger.level = 'error';
    await service.sync();
    expect(await dayOf(pack, 13)).toMatchObject({ is_revised: false, sealed: { ingested_count: 4 } });
    expect(await dayOf(pack, 16)).toMatchObject({ is_sealed: true, sealed: { candidate_count: 0 } });
    expect(await revisionsOf(pack)).toEqual([]);
  });
});
