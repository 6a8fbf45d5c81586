import { describe, expect, test } from 'vitest';
import { draftPackage, publishedPackage } from '../support/packages.ts';
import { useService } from '../support/service.ts';

const service = useService();

const published = (name) => publishedPackage(service, { name, queries: ['dunk'] });
const post = (pack, verb) => service.ok('POST', `${pack.path}/${verb}`, { confirm: true });
const codesOf = (items) => items.map(({ refusal }) => refusal?.code ?? null);
const fieldOf = (packs, field) => Promise.all(packs.map(async ({ path }) => (await service.get(path))[field]));
const query = (query_text, more) => ({
  ...{ query_text, platform: 'youtube', priority: 'normal', schedule_period: 7 },
  ...{ category_l1: 'a', category_l2: 'b', category_l3: 'c', ...more },
});

const preview = async (action, packs) =>
  (await service.ok('POST', '/strategy-packages:bulk-preview', { action, package_ids: packs.map(({ id }) => id) }))
    .items;

async function act(action, previews, more) {
  const packages = previews.map(({ package_id, diff }) => ({ package_id, draft_revision: diff?.draft_revision ?? 1 }));
  const body = { action, packages, confirm: true, ...more };
  return (await service.ok('POST', '/strategy-packages:bulk-update', body)).items;
}

describe('many packages at once', () => {
  test('publishing does what the summary said, and leaves out a draft that changed since', async () => {
    const [edited, overtaken, unchanged] = [await published(), await published(), await published()];
    const [empty, oneOff] = [await draftPackage(service), await draftPackage(service)];
    for (const { path } of [edited, overtaken]) await service.ok('PATCH', path, { rules: { max_retries: 1 } });
    await service.ok('POST', `${oneOff.path}/queries`, query('once', { schedule_period: 0 }));
    const packs = [overtaken, unchanged, empty, edited, oneOff];

    const summary = await preview('publish', [...packs, edited, { id: 'pkg_gone' }]);
    const foreseen = ['NOTHING_TO_PUBLISH', 'PACKAGE_HAS_NO_SOURCES', null, null, 'PACKAGE_NOT_FOUND'];
    expect(codesOf(summary)).toEqual([null, ...foreseen]);
    expect(summary.slice(3, 5)).toMatchObject([
      { name: edited.name, diff: { settings: [{ field: 'rules.max_retries', before: 3, after: 1 }] } },
      { status: 'draft', diff: { sources: { added: 1 } }, completion: 'after_last_runs' },
    ]);
    expect(await fieldOf(packs, 'version_number')).toEqual([1, 1, null, 1, null]);

    await service.ok('POST', `${overtaken.path}/queries`, query('unseen'));
    const outcomes = await act(
      'publish',
      summary.filter(({ diff }) => diff),
    );
    expect(codesOf(outcomes)).toEqual(['DRAFT_CHANGED', 'PACKAGE_HAS_NO_SOURCES', null, null]);
    expect(await fieldOf(packs, 'version_number')).toEqual([1, 1, null, 2, 1]);
    expect(await service.list(`/audit-log?action=package.publish&package_id=${edited.id}`)).toHaveLength(2);

    expect(codesOf(await act('publish', [summary[3]]))).toEqual(['DRAFT_CHANGED']);
  });

  test('pausing and resuming refuse just what the summary said', async () => {
    const packs = [await published(), await published(), await draftPackage(service)];
    await post(packs[1], 'pause');

    const pausing = await preview('pause', packs);
    expect(codesOf(pausing)).toEqual([null, 'PACKAGE_NOT_RUNNING', 'PACKAGE_NOT_RUNNING']);
    expect(codesOf(await act('pause', [...pausing, pausing[0]]))).toEqual(codesOf(pausing));
    expect(await fieldOf(packs, 'status')).toEqual(['paused', 'paused', 'draft']);

    const resuming = await preview('resume', packs);
    expect(codesOf(resuming)).toEqual([null, null, 'PACKAGE_NOT_PAUSED']);
    expect(codesOf(await act('resume', resuming, { catch_up: true }))).toEqual(codesOf(resuming));
    expect(await fieldOf(packs, 'status')).toEqual(['pending', 'pending', 'draft']);
    expect(await service.list(`/audit-log?action=package.resume&package_id=${packs[0].id}`)).toMatchObject([
      { after_value: { catch_up: true } },
    ]);
  });

  test.each([
    [{ action: 'pause', packages: [{ package_id: 'p' }] }, /confirm/],
    [{ action: 'publish', packages: [{ package_id: 'p' }], confirm: true }, /draft_revision/],
    [{ action: 'pause', packages: Array(1001).fill({ package_id: 'p' }), confirm: true }, /1000/],
  ])('request %# is refused whole', async (body, cause) => {
    const reply = await service.call('POST', '/strategy-packages:bulk-update', body);
    expect([reply.status, reply.body.error.message]).toEqual([400, expect.stringMatching(cause)]);
  });
});

test('a name is taken in any case or width, also by a draft, and refuses nothing', async () => {
  const namesakes = async (name) =>
    (await service.list(`/package-names?name=${encodeURIComponent(name)}`)).map(({ package_id }) => package_id);
  const [first, second, deleted] = await Promise.all([1, 2, 3].map(() => draftPackage(service, 'NBA 集锦')));
  await service.ok('DELETE', `${deleted.path}?confirm=true`);
  const renamed = await published('Old name');
  await service.ok('PATCH', renamed.path, { name: 'nba 集锦' });

  expect(await namesakes(' ＮＢＡ  集锦')).toEqual([first.id, second.id, renamed.id].sort());
  expect(await namesakes('old name')).toEqual([renamed.id]);
  expect(await namesakes('NBA')).toEqual([]);
});
