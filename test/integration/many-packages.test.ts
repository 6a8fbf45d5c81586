import { describe, expect, test } from 'vitest';
import { decideChange, readWhole } from '../../catalog/changes/long-changes.ts';
import { actOnPackages } from '../../catalog/packages/many-packages.ts';
import { MINUTE } from '../../core/clock.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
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
  test('the next package waits for a read that a long change made begin again, but not for ever', async () => {
    const { context, clock } = service;
    const [first, second, other] = [await published(), await published(), await published()];
    const pause = ({ id }) =>
      actOnPackages(context, { name: 'ops', role: 'admin' }, { action: 'pause', packages: [{ package_id: id }] });
    function inSecondAttempt(changeId, read) {
      const overtake = () => context.db.transaction((tx) => decideChange(tx, changeId, [], clock.now()));
      const attempts = [overtake, read];
      return readWhole(context, undefined, () => attempts.shift()());
    }

    let pausing;
    const seen = await inSecondAttempt('chg_first', async () => {
      pausing = pause(first);
      // Time enough for the action, if it did not wait.
      await post(other, 'pause');
      return fieldOf([first], 'status');
    });
    expect([seen, codesOf(await pausing)]).toEqual([['pending'], [null]]);

    await inSecondAttempt('chg_second', async () => {
      let outcomes;
      void pause(second).then((items) => (outcomes = items));
      await expect.poll(() => (clock.advance(MINUTE), outcomes)).toMatchObject([{ refusal: null }]);
    });
  });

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

describe('a clone', () => {
  const clone = async ({ path }, body) => {
    const pack = await service.ok('POST', `${path}/clone`, { name: 'A clone', ...body });
    return { ...pack, id: pack.package_id, path: `/strategy-packages/${pack.package_id}` };
  };
  const settingsOf = async ({ path }) => {
    const { owner, owner_user_id, description, rules, rule_set, enabled_platforms } = await service.get(
      `${path}/draft`,
    );
    return { owner, owner_user_id, description, rules, rule_set, enabled_platforms };
  };

  test("is a draft with the original's latest settings, and its sources only if asked", async () => {
    const original = await publishedPackage(service, {
      queries: [{ text: 'kept', priority: 'high', period: 1 }, 'paused', 'edited', 'deleted'],
      accounts: [{ url: 'https://www.youtube.com/@nba' }],
      rules: { max_retries: 1, business_rules: { blacklist: { enabled: true, words: ['ad'] } } },
    });
    const [kept, paused, edited, deleted] = original.sources.map(({ source_id }) => source_id);
    await service.ok('POST', `/queries/${paused}/pause`, { confirm: true });
    await service.ok('PATCH', `/queries/${edited}`, { query_text: 'rewritten' });
    await service.ok('DELETE', `/queries/${deleted}?confirm=true`);
    await service.ok('POST', `${original.path}/queries`, query('drafted'));
    await service.ok('PATCH', original.path, { enabled_platforms: ['youtube'], description: 'Unpublished' });
    const before = await service.get(original.path);

    const bare = await clone(original);
    expect(bare).toMatchObject({ name: 'A clone', status: 'draft', query_count: 0, account_count: 0 });
    expect(await settingsOf(bare)).toEqual(await settingsOf(original));

    const full = await clone(original, { with_sources: true });
    expect(full).toMatchObject({ status: 'draft', query_count: 4, account_count: 1 });
    // A clone of a clone, whose sources are all drafts.
    const again = await clone(full, { with_sources: true });
    await post(again, 'publish');
    expect(await service.list(`${again.path}/queries?status=paused`)).toMatchObject([{ query_text: 'paused' }]);

    await post(full, 'publish');
    const copies = (await service.list(`${full.path}/queries`)).sort((a, b) =>
      a.query_text.localeCompare(b.query_text),
    );
    expect(copies).toMatchObject([
      { query_text: 'drafted' },
      { query_text: 'kept', priority: 'high', schedule_period: 1, copied_from_source_id: kept },
      { query_text: 'paused', status: 'paused' },
      { query_text: 'rewritten' },
    ]);
    expect(await service.get(original.path)).toEqual(before);
    expect(await service.list(`/audit-log?action=package.clone&package_id=${full.id}`)).toMatchObject([
      { after_value: { cloned_from_package_id: original.id, source_count: 5 } },
    ]);
    expect(await service.list(`/audit-log?action=source.copy&package_id=${full.id}`)).toHaveLength(5);
  });

  test('leaves out a source that the draft would remove', async () => {
    const original = await published();
    await service.ok('POST', `${original.path}/queries`, query('later'));
    await post(original, 'publish');
    await post(original, 'versions/1/restore');
    expect((await clone(original, { with_sources: true })).query_count).toBe(1);
  });

  test('keeps using the rule set, beside its own rules', async () => {
    const banning = (word) => ({ blacklist: { enabled: true, words: [word] } });
    const { rule_set_id } = await service.ok('POST', '/rule-sets', { name: 'Shared', business_rules: banning('bet') });
    const original = await draftPackage(service);
    await service.ok('PATCH', original.path, { rule_set_id, rules: { business_rules: banning('mine') } });
    const settings = await settingsOf(await clone(original));
    expect(settings).toEqual(await settingsOf(original));
    expect(settings.rule_set).toMatchObject({ rule_set_id, own_rules: banning('mine') });
  });

  test('has every source of a list that takes many steps', async () => {
    const original = await draftPackage(service);
    const rows = Array.from({ length: 1100 }, (_, index) => `query ${index},youtube,normal,7,a,b,c`);
    await importFile(service, original, 'queries', [QUERY_HEADER, ...rows].join('\n'));
    expect((await clone(original, { with_sources: true })).query_count).toBe(1100);
  });

  test('of a package that is gone is refused', async () => {
    expect((await service.call('POST', '/strategy-packages/pkg_gone/clone', { name: 'n' })).status).toBe(404);
  });
});
