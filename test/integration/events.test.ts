import { beforeEach, expect, test } from 'vitest';
import { businessDayOf } from '../../core/calendar.ts';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { MAX_EVENTS } from '../../core/contracts/events.ts';
import { recordAudit } from '../../people/audit.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const now = () => service.clock.now().getTime();
const eventsOf = async (query) => (await service.get(`/events?${query}`)).items;
const kindsOf = async (query) => (await eventsOf(query)).map(({ kind }) => kind);
/** Lets a minute pass first, so that events have an order. */
function act(method, path, body = { confirm: true }) {
  service.clock.advance(MINUTE);
  return service.ok(method, path, body);
}
const run = (pack, at, firstVideo, count) =>
  report(pack.sources[0], at, { candidates: candidates(firstVideo, count, 4, at) });

beforeEach(() => service.clock.advance(10 * DAY));

test('a publish says which rules and how many sources it changed, and a deleted source is told once', async () => {
  const pack = await publishedPackage(service, { queries: ['kept', 'recategorized', 'reworded', 'deleted'] });
  const [, recategorized, reworded, deleted] = pack.sources.map(({ source_id }) => `/queries/${source_id}`);
  await act('DELETE', `${deleted}?confirm=true`);
  await act('PATCH', recategorized, { category_l3: '足球' });
  await act('PATCH', reworded, { query_text: 'other words' });
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\nnew,youtube,normal,7,a,b,c`);
  const rules = { max_retries: 1, business_rules: { popularity: { enabled: true, min_views: 600 } } };
  await act('PATCH', pack.path, { description: 'Changes no figure', rules });
  await act('POST', `${pack.path}/publish`);
  await draftPackage(service);

  const of = { package_id: pack.id, package_name: pack.name, business_day: businessDayOf(now()) };
  expect(await eventsOf('')).toMatchObject([
    { ...of, kind: 'publish', version_number: 1, changes: [], sources: { added: 4, edited: 0, removed: 0 } },
    { ...of, kind: 'source_delete', source_count: 1, source_label: 'deleted' },
    {
      ...of,
      kind: 'publish',
      version_number: 2,
      sources: { added: 2, edited: 1, removed: 1 },
      changes: [
        { field: 'rules.max_retries', before: 3, after: 1 },
        { field: 'rules.business_rules.popularity', before: { enabled: false }, after: { min_views: 600 } },
      ],
    },
  ]);
});

test('pauses and freezes follow the filters, and name nobody', async () => {
  const pack = await publishedPackage(service, { queries: ['a', 'b', { text: 'c', platform: 'tiktok' }] });
  const other = await publishedPackage(service, { queries: ['d'] });
  const [a, b, c] = pack.sources.map(({ source_id }) => source_id);
  for (const id of [a, b]) await act('POST', `/queries/${id}/pause`);
  await act('POST', `${other.path}/pause`);
  await act('PATCH', '/platforms/tiktok', { is_ladder_frozen: true });
  await act('PATCH', '/platforms/tiktok', { daily_task_budget: 10 });
  await act('PATCH', '/platforms/tiktok', { is_ladder_frozen: false });
  await act('POST', `${other.path}/resume`);

  const frozen = ['platform_freeze', 'platform_thaw'];
  const events = (await eventsOf(`package_id=${pack.id}&package_id=${other.id}`)).slice(2);
  expect(events.map(({ kind }) => kind)).toEqual(['source_pause', 'package_pause', ...frozen, 'package_resume']);
  expect(events[0]).toMatchObject({ source_count: 2, source_label: null });
  expect(JSON.stringify(events)).not.toContain('admin-token');
  expect(await kindsOf(`package_id=${pack.id}&platform=tiktok`)).toEqual(['publish', ...frozen]);
  expect(await kindsOf(`source_id=${a}`)).toEqual(['publish', 'source_pause']);
  expect(await kindsOf(`source_id=${c}`)).toEqual(['publish', ...frozen]);
  expect(await kindsOf('source_id=unknown')).toEqual([]);

  await act('POST', `${other.path}/pause`);
  await act('DELETE', `${other.path}?confirm=true`);
  expect(await kindsOf(`package_id=${other.id}&platform=youtube`)).toEqual([]);
});

test('backfills, their undoing and late reports stand on the days that they changed, sealed or not', async () => {
  const [one, two] = [
    await publishedPackage(service, { queries: ['a'] }),
    await publishedPackage(service, { queries: ['b'] }),
  ];
  service.clock.advance(5 * DAY);
  await service.sync();
  const [late, filled, today] = [now() - 4 * DAY, now() - 3 * DAY, now()];
  await send(service, run(one, late, 0, 1));
  const reports = [run(one, filled, 10, 2), run(two, filled, 20, 3), run(one, today, 30, 4)];
  const { batch_id } = await act('POST', '/backfills', ndjson(reports));
  await service.sync();
  await act('POST', `/backfills/${batch_id}/undo`);
  await service.sync();

  const range = `from=${businessDayOf(late)}&to=${businessDayOf(today)}`;
  const told = async (query) =>
    (await eventsOf(`${range}&${query}`)).map(({ business_day, kind, change, packages }) => [
      business_day,
      kind,
      change?.ingested_count,
      ...packages.map(({ package_id }) => package_id),
    ]);
  service.clock.advance(3 * DAY);
  expect(await told('')).toEqual([
    [businessDayOf(late), 'revision', 1, one.id],
    [businessDayOf(filled), 'backfill', 5, two.id, one.id],
    [businessDayOf(filled), 'backfill_undo', -5, two.id, one.id],
    [businessDayOf(today), 'backfill', undefined, one.id],
    [businessDayOf(today), 'backfill_undo', undefined, one.id],
  ]);
  expect(await told(`package_id=${two.id}`)).toEqual([
    [businessDayOf(filled), 'backfill', 3, two.id],
    [businessDayOf(filled), 'backfill_undo', -3, two.id],
  ]);
});

test('a flood of one sort of event loses its oldest, says so, and hides no other sort', async () => {
  const pack = await publishedPackage(service, { queries: ['a'] });
  const scope = { actor: 'test', at: new Date(now() + HOUR), package_id: pack.id };
  const pauses = Array.from({ length: MAX_EVENTS + 1 }, () => ({ action: 'package.pause' }));
  await service.context.db.transaction((tx) => recordAudit(tx, scope, pauses));
  service.clock.advance(DAY);

  const { items, is_truncated } = await service.get('/events');
  expect([items.length, items[0].kind, is_truncated]).toEqual([MAX_EVENTS + 1, 'publish', true]);
  expect((await service.call('GET', '/events?from=2026-03-02&to=2026-03-01')).body.error.code).toBe('INVALID_RANGE');
});
