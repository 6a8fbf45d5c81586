import { describe, expect, it } from 'vitest';
import { DEFAULT_RULES } from '../../core/package-rules.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { useService } from '../support/service.ts';

const service = useService();
const SETTINGS = { platform: 'youtube', schedule_period: 3, category_l1: 'a', category_l2: 'b', category_l3: 'c' };
const NO_CHANGES = { added: 0, edited: 0, replaced: 0, removed: 0 };

const refusal = ({ status, body }) => `${status} ${body?.error?.code}`;
const post = (pack, action, body = {}) => service.call('POST', `${pack.path}/${action}`, { confirm: true, ...body });
const publish = (pack) => service.ok('POST', `${pack.path}/publish`, { confirm: true });
const addQuery = (pack, query_text, more = {}) =>
  service.call('POST', `${pack.path}/queries`, { query_text, ...SETTINGS, ...more });
const pathOf = ({ source_type, source_id }) => `/${source_type === 'query' ? 'queries' : 'accounts'}/${source_id}`;
const edit = (source, changes) => service.ok('PATCH', pathOf(source), changes);
const queriesOf = (pack) => service.list(`${pack.path}/queries`);
const textsOf = (sources) => sources.map((source) => source.query_text).sort();
const diffOf = (pack) => service.get(`${pack.path}/draft/diff`);

async function lease(pack) {
  const { items } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 1000 });
  return items.filter((task) => task.package_id === pack.id);
}

describe('business rules', () => {
  const change = (pack, business_rules) => service.call('PATCH', pack.path, { rules: { business_rules } });

  it('change one setting at a time, and are published, leased and restored with the other rules', async () => {
    const pack = await publishedPackage(service, { queries: ['ruled'] });
    await change(pack, { blacklist: { enabled: true, words: ['博彩'] } });
    await change(pack, { blacklist: { patterns: ['bet\\d+'] } });
    await service.ok('PATCH', pack.path, { rules: { max_retries: 1, listing_limit: 50 } });
    const before = DEFAULT_RULES.business_rules.blacklist;
    const blacklist = { ...before, enabled: true, words: ['博彩'], patterns: ['bet\\d+'] };
    expect((await diffOf(pack)).settings).toEqual(
      expect.arrayContaining([
        { field: 'rules.listing_limit', before: 100, after: 50 },
        { field: 'rules.business_rules.blacklist', before, after: blacklist },
      ]),
    );
    await publish(pack);
    expect(await lease(pack)).toMatchObject([
      { rule_version: '2', rules: { listing_limit: 50, business_rules: { blacklist } } },
    ]);

    const restored = await service.ok('POST', `${pack.path}/versions/1/restore`, {});
    expect(restored).toMatchObject({ rule_version: '3', rules: DEFAULT_RULES });
  });

  it('are refused by field when they could not work, and open no draft', async () => {
    const pack = await publishedPackage(service, { queries: ['refused'] });
    for (const [rules, field] of [
      [{ blacklist: { patterns: ['ok', '(?=a)b'] } }, 'blacklist.patterns.1'],
      [{ blacklist: { words: ['a\0'] } }, 'blacklist.words.0'],
      [{ blacklist: { words: Array(501).fill('a') } }, 'blacklist.words'],
      [{ year: { from_year: 2025, to_year: 2024 } }, 'year.to_year'],
      [{ language: { languages: ['English'] } }, 'language.languages.0'],
      [{ quality: { min_height: 720 } }, 'quality'],
    ]) {
      const answer = await change(pack, rules);
      expect(refusal(answer)).toBe('400 INVALID_REQUEST');
      expect(answer.body.error.details[0].field).toBe(`rules.business_rules.${field}`);
    }
    expect((await service.get(pack.path)).has_draft).toBe(false);
  });

  it('are the defaults in a version stored without business rules, which does not count as changed', async () => {
    const pack = await draftPackage(service);
    await addQuery(pack, 'old');
    await service.context.db.query(
      sql`UPDATE package_version SET rules = rules - 'business_rules' - 'listing_limit' WHERE package_id = ${pack.id}`,
    );
    expect((await service.get(`${pack.path}/draft`)).rules).toEqual(DEFAULT_RULES);
    await publish(pack);
    expect(await service.list(`${pack.path}/versions`)).toMatchObject([{ rules: DEFAULT_RULES }]);
    expect(await lease(pack)).toMatchObject([{ rule_version: '1', rules: DEFAULT_RULES }]);
    expect((await service.ok('PATCH', pack.path, { rules: DEFAULT_RULES })).has_draft).toBe(false);

    await service.ok('PATCH', pack.path, { owner: 'Mei' });
    expect((await diffOf(pack)).settings).toEqual([{ field: 'owner', before: 'ops', after: 'Mei' }]);
    await publish(pack);
    const restored = await service.ok('POST', `${pack.path}/versions/1/restore`, {});
    expect(restored).toMatchObject({ version_number: 3, rule_version: '1', rules: DEFAULT_RULES });
  });
});

describe('settings', () => {
  it('take effect on publish, not before', async () => {
    const pack = await publishedPackage(service, { queries: ['tube', { text: 'tok', platform: 'tiktok' }] });
    await service.ok('PATCH', pack.path, { rules: { max_retries: 1 } });
    await service.ok('PATCH', pack.path, {
      owner: 'Mei',
      rules: { low_yield_threshold: 2 },
      enabled_platforms: ['tiktok'],
    });
    expect(await service.get(pack.path)).toMatchObject({ owner: 'ops', version_number: 1 });
    expect(await service.get(`${pack.path}/draft`)).toMatchObject({
      owner: 'Mei',
      version_number: 2,
      rule_version: '2',
    });
    expect(await diffOf(pack)).toMatchObject({
      settings: [
        { field: 'owner', before: 'ops', after: 'Mei' },
        { field: 'enabled_platforms', after: ['tiktok'] },
        { field: 'rules.max_retries', before: 3, after: 1 },
        { field: 'rules.low_yield_threshold', before: 5, after: 2 },
      ],
      sources: NO_CHANGES,
      failures: [],
    });
    await publish(pack);
    expect(await lease(pack)).toMatchObject([
      { query_text: 'tok', rules: { max_retries: 1, low_yield_threshold: 2, high_yield_threshold: 20 } },
    ]);

    await service.ok('PATCH', pack.path, { description: 'Other words' });
    await publish(pack);
    const versions = await service.list(`${pack.path}/versions?page_size=2`);
    expect(versions.map((version) => `${version.version_number}:${version.rule_version}`)).toEqual([
      '3:2',
      '2:2',
      '1:1',
    ]);
  });

  it('open no draft when nothing changes, and refuse what they do not know', async () => {
    const pack = await publishedPackage(service, { queries: ['same'] });
    const same = { owner: 'ops', rules: {}, enabled_platforms: ['tiktok', 'instagram', 'youtube'] };
    expect((await service.ok('PATCH', pack.path, same)).has_draft).toBe(false);
    expect(refusal(await service.call('GET', `${pack.path}/draft`))).toBe('404 DRAFT_NOT_FOUND');
    for (const body of [
      { status: 'paused' },
      { rules: { retries: 1 } },
      { owner_user_id: 'nobody' },
      { draft_revision: 2 ** 40 },
    ]) {
      expect(refusal(await service.call('PATCH', pack.path, body))).toBe('400 INVALID_REQUEST');
    }
  });

  it('show at once on a package that was never published, and link its owner to a user', async () => {
    const pack = await draftPackage(service);
    const { user_id } = await service.ok('POST', '/users', {
      username: 'owner',
      role: 'operator',
      password: 'a long enough password',
    });
    const changes = { name: 'Renamed', owner_user_id: user_id };
    expect(await service.ok('PATCH', pack.path, changes)).toMatchObject(changes);
    expect((await service.ok('PATCH', pack.path, { owner_user_id: null })).owner_user_id).toBeNull();
    expect(refusal(await post(pack, 'draft/discard'))).toBe('409 NEVER_PUBLISHED');
  });
});

describe('two editors', () => {
  it('get one success and one conflict', async () => {
    const pack = await publishedPackage(service, { queries: ['shared'] });
    const { draft_revision } = await service.get(pack.path);
    const replies = await Promise.all(
      ['A', 'B'].map((name) => service.call('PATCH', pack.path, { name, draft_revision })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await service.get(`${pack.path}/draft`)).name).toBe(replies[0].status === 200 ? 'A' : 'B');
  });

  it.each([
    ['an import', (pack) => importFile(service, pack, 'queries', `${QUERY_HEADER}\nnew,youtube,low,7,a,b,c`)],
    ['a new source', (pack) => addQuery(pack, 'new')],
    ['an edit of a source', (pack) => edit(pack.sources[0], { category_l1: 'z' })],
    ['a discard', (pack) => post(pack, 'draft/discard')],
    ['a restore', (pack) => post(pack, 'versions/1/restore')],
    ['a publish', publish],
  ])("cannot overlook the other's %s", async (_, change) => {
    const pack = await publishedPackage(service, { queries: ['shared'] });
    const { draft_revision } = await service.ok('PATCH', pack.path, { name: 'Mine' });
    await change(pack);
    for (const action of ['publish', 'draft/discard', 'versions/1/restore']) {
      expect(refusal(await post(pack, action, { draft_revision }))).toBe('409 DRAFT_CHANGED');
    }
  });
});

describe('publish checks', () => {
  it('list every failure at once, beforehand too', async () => {
    const pack = await draftPackage(service);
    await service.ok('PATCH', pack.path, { rules: { low_yield_threshold: 30 }, enabled_platforms: [] });
    const { failures } = await diffOf(pack);
    expect(failures.map(({ code }) => code)).toEqual([
      'INVALID_RULES',
      'NO_PLATFORM_ENABLED',
      'PACKAGE_HAS_NO_SOURCES',
    ]);
    expect(await post(pack, 'publish')).toMatchObject({ status: 409, body: { error: { details: failures } } });
  });

  it('catch what was written past the API', async () => {
    const pack = await publishedPackage(service, { queries: ['one', 'two'] });
    await edit(pack.sources[0], { query_text: 'three' });
    await service.context.db.query(
      sql`UPDATE crawl_query SET draft_source_key = 'two' WHERE query_id = ${pack.sources[0].source_id}`,
    );
    await service.context.db.query(
      sql`UPDATE package_version SET owner = '', rule_version = '' WHERE package_id = ${pack.id} AND published_at IS NULL`,
    );
    expect((await post(pack, 'publish')).body.error.details).toMatchObject([
      { code: 'REQUIRED', field: 'owner' },
      { code: 'RULE_VERSION_MISSING' },
      { code: 'DUPLICATE_SOURCE', source_count: 2, source_ids: pack.sources.map(({ source_id }) => source_id) },
    ]);
  });
});

describe('sources in the draft', () => {
  it("are added by the import's rules", async () => {
    const pack = await draftPackage(service);
    expect(await addQuery(pack, 'Top  Dunks ')).toMatchObject({
      status: 201,
      body: { query_text: 'Top  Dunks ', status: 'draft', priority: 'normal', origin: 'direct' },
    });
    expect(refusal(await addQuery(pack, 'ＴＯＰ dunks'))).toBe('409 DUPLICATE_SOURCE');
    expect((await addQuery(pack, 'top dunks', { platform: 'tiktok' })).status).toBe(201);
    for (const text of ['\u200b', 'x'.repeat(501), 'ﷺ'.repeat(400), 'a\0'])
      expect((await addQuery(pack, text)).status).toBe(400);
    expect((await addQuery(pack, 'gone', { schedule_period: -1 })).status).toBe(400);

    const addAccount = (account_url) =>
      service.call('POST', `${pack.path}/accounts`, { account_url, account_name: 'NBA', ...SETTINGS });
    expect((await addAccount('https://www.youtube.com/@NBA')).status).toBe(201);
    expect(refusal(await addAccount('https://m.youtube.com/@nba/videos'))).toBe('409 DUPLICATE_SOURCE');
    expect((await addAccount('https://www.tiktok.com/@nba')).body.error.details).toMatchObject([
      { code: 'WRONG_PLATFORM' },
    ]);
  });

  it('are copied to another package with a reference to the original', async () => {
    const from = await publishedPackage(service, {
      queries: [{ text: 'dunks', period: 14, priority: 'high' }],
      accounts: [{ url: 'https://www.youtube.com/@nba' }],
    });
    const to = await draftPackage(service);
    for (const source of from.sources) {
      const copy = () => service.call('POST', `${pathOf(source)}/copy`, { package_id: to.id });
      const { source_id, priority, schedule_period } = source;
      expect((await copy()).body).toMatchObject({
        package_id: to.id,
        status: 'draft',
        copied_from_source_id: source_id,
        priority,
        schedule_period,
      });
      expect(refusal(await copy())).toBe('409 DUPLICATE_SOURCE');
    }
    const asAccount = await service.call('POST', `/accounts/${from.sources[0].source_id}/copy`, { package_id: to.id });
    expect(refusal(asAccount)).toBe('404 SOURCE_NOT_FOUND');
    expect((await service.get(from.path)).has_draft).toBe(false);
  });

  it('keep their id when described anew, and are replaced when they would fetch something else', async () => {
    const pack = await publishedPackage(service, {
      queries: [{ text: 'old', period: 14 }, 'kept'],
      accounts: [{ url: 'https://www.youtube.com/@one' }, { url: 'https://www.youtube.com/@two' }],
    });
    const [old, kept, one, two] = pack.sources;
    await edit(old, { query_text: 'new' });
    await edit(kept, { category_l3: 'Golf' });
    await edit(one, { account_url: 'https://youtube.com/@ONE', account_name: 'One' });
    await edit(two, { account_url: 'https://www.youtube.com/@three' });
    const added = (await addQuery(pack, 'tpyo')).body;
    await edit(added, { query_text: 'typo' });
    expect(refusal(await addQuery(pack, 'NEW'))).toBe('409 DUPLICATE_SOURCE');
    expect(refusal(await service.call('PATCH', pathOf(kept), { query_text: 'new' }))).toBe('409 DUPLICATE_SOURCE');

    expect(textsOf(await lease(pack)).filter(Boolean)).toEqual(['kept', 'old']);
    expect((await diffOf(pack)).sources).toEqual({ added: 1, edited: 2, replaced: 2, removed: 0 });
    expect(await service.list(`${pack.path}/draft/sources?page_size=2`)).toHaveLength(5);
    expect(await service.list(`${pack.path}/draft/sources?change=replaced&source_type=query`)).toMatchObject([
      { source_id: old.source_id, before: { query_text: 'old' }, after: { query_text: 'new' } },
    ]);

    await publish(pack);
    expect(await queriesOf(pack)).toMatchObject([
      { source_id: kept.source_id, category_l3: 'Golf', draft_changes: null },
      { source_id: added.source_id, query_text: 'typo' },
      { query_text: 'new', replaces_source_id: old.source_id, schedule_period: 14 },
    ]);
    expect(await service.list(`${pack.path}/accounts`)).toMatchObject([
      { source_id: one.source_id, account_name: 'One' },
      { replaces_source_id: two.source_id },
    ]);
    expect(textsOf(await lease(pack)).filter(Boolean)).toEqual(['new', 'typo']);
  });

  it('run on the platform that they were moved to', async () => {
    const pack = await draftPackage(service);
    const { source_id } = await edit((await addQuery(pack, 'moved')).body, { platform: 'tiktok' });
    await publish(pack);
    expect(await lease(pack)).toMatchObject([{ source_id, query_text: 'moved', platform: 'tiktok' }]);
  });

  it('stay paused and locked when they are replaced', async () => {
    const pack = await publishedPackage(service, { queries: ['resting'] });
    await edit(pack.sources[0], { status: 'paused', is_period_locked: true, query_text: 'still resting' });
    await publish(pack);
    const [successor] = await queriesOf(pack);
    expect(successor).toMatchObject({ query_text: 'still resting', status: 'paused', is_period_locked: true });
    expect(await lease(pack)).toEqual([]);
    await edit(successor, { status: 'active' });
    expect(textsOf(await lease(pack))).toEqual(['still resting']);
  });

  it('stay as an operator left them when an earlier text is restored', async () => {
    const pack = await publishedPackage(service, { queries: ['resting', 'late', 'resumed', 'deleted'] });
    const [resting, late, resumed, deleted] = pack.sources;
    const held = { status: 'paused', is_period_locked: true };
    const named = async (text) => (await queriesOf(pack)).find((source) => source.query_text === text);
    for (const source of [resumed, deleted]) await edit(source, held);
    await service.ok('DELETE', `${pathOf(deleted)}?confirm=true`);
    for (const source of [resting, late, resumed]) await edit(source, { query_text: `${source.query_text} 2` });
    await publish(pack);
    await edit(await named('resting 2'), { ...held, priority: 'low', schedule_period: 30, query_text: 'resting 3' });
    await edit(await named('resumed 2'), { status: 'active', is_period_locked: false });
    await publish(pack);

    await post(pack, 'versions/1/restore');
    await edit(await named('late 2'), held);
    await publish(pack);
    expect(await Promise.all(pack.sources.map((source) => named(source.query_text)))).toMatchObject([
      { ...held, priority: 'low', schedule_period: 30 },
      held,
      { status: 'pending', is_period_locked: false },
      held,
    ]);

    await post(pack, 'versions/2/restore');
    await publish(pack);
    expect([await named('resting 2'), await named('late 2')]).toMatchObject([held, held]);
    expect(textsOf(await lease(pack))).toEqual(['resumed 2']);
  });

  it('may be added paused and locked', async () => {
    const pack = await draftPackage(service);
    const held = { status: 'paused', is_period_locked: true };
    await addQuery(pack, 'held', held);
    await addQuery(pack, 'copied from a list', { status: 'draft' });
    await publish(pack);
    expect(await queriesOf(pack)).toMatchObject([held, { status: 'pending' }]);
  });

  it('are not deleted by a period of -1 that names an earlier draft', async () => {
    const pack = await publishedPackage(service, { queries: ['kept'] });
    const reply = await service.call('PATCH', pathOf(pack.sources[0]), { schedule_period: -1, draft_revision: 1 });
    expect(refusal(reply)).toBe('409 DRAFT_CHANGED');
  });

  it('may swap their texts, and lose an edit that is undone', async () => {
    const pack = await publishedPackage(service, { queries: [{ text: 'a', period: 1 }, 'b', 'c'] });
    const [a, b, c] = pack.sources;
    for (const [source, query_text] of [
      [a, 'spare'],
      [b, 'a'],
      [a, 'b'],
      [c, 'd'],
      [c, 'c'],
    ])
      await edit(source, { query_text });
    expect((await diffOf(pack)).sources).toEqual({ ...NO_CHANGES, replaced: 2 });
    await publish(pack);
    expect((await queriesOf(pack)).map((query) => `${query.query_text}${query.schedule_period}`)).toEqual([
      'c7',
      'b1',
      'a7',
    ]);
  });

  it('go with a discarded draft', async () => {
    const pack = await publishedPackage(service, { queries: ['stays'] });
    await edit(pack.sources[0], { query_text: 'changed' });
    await addQuery(pack, 'extra');
    await service.ok('PATCH', pack.path, { name: 'Other' });
    expect((await post(pack, 'draft/discard')).body).toMatchObject({ name: pack.name, has_draft: false });
    expect(await queriesOf(pack)).toEqual(pack.sources);
    expect(refusal(await post(pack, 'draft/discard'))).toBe('409 NOTHING_TO_DISCARD');
    expect((await addQuery(pack, 'extra')).status).toBe(201);
    expect((await publish(pack)).version_number).toBe(2);
  });
});

describe('published versions', () => {
  it('cannot be changed, even in the database', async () => {
    const pack = await publishedPackage(service, { queries: ['fixed'] });
    for (const change of [
      "UPDATE package_version SET name = 'x'",
      'DELETE FROM package_version',
      'UPDATE version_source SET fields = NULL',
      'DELETE FROM version_source',
    ]) {
      await expect(
        service.context.db.query({ text: `${change} WHERE package_id = $1`, values: [pack.id] }),
      ).rejects.toThrow('immutable');
    }
    expect(refusal(await service.call('GET', `${pack.path}/versions/2`))).toBe('404 VERSION_NOT_FOUND');
    expect((await service.call('GET', `${pack.path}/versions/99999999999`)).status).toBe(400);
  });

  it('are restored as a draft, with their sources', async () => {
    const pack = await publishedPackage(service, {
      queries: ['edited', { text: 'deleted', period: 30 }, 'reworded', 'again'],
    });
    const [edited, deleted, reworded, again] = pack.sources;
    await edit(edited, { category_l1: 'Other' });
    await edit(reworded, { query_text: 'other words' });
    await importFile(
      service,
      pack,
      'queries',
      `source_id,schedule_period\n${deleted.source_id},-1\n${again.source_id},-1`,
    );
    const addedAgain = (await addQuery(pack, 'again')).body;
    await addQuery(pack, 'later');
    await service.ok('PATCH', pack.path, { name: 'Second', rules: { max_retries: 0 } });
    await publish(pack);

    await addQuery(pack, 'unpublished');
    expect(refusal(await service.call('POST', `${pack.path}/versions/1/restore`))).toBe('409 DRAFT_EXISTS');
    expect((await post(pack, 'versions/1/restore')).body).toMatchObject({
      name: pack.name,
      version_number: 3,
      restored_from_version_number: 1,
      rules: { max_retries: 3 },
    });
    expect((await diffOf(pack)).sources).toEqual({ added: 2, edited: 2, replaced: 0, removed: 2 });
    expect(textsOf(await lease(pack))).toEqual(['again', 'edited', 'later', 'other words']);

    await publish(pack);
    expect(await queriesOf(pack)).toMatchObject([
      { source_id: edited.source_id, category_l1: edited.category_l1 },
      { source_id: addedAgain.source_id, category_l1: again.category_l1 },
      { query_text: 'deleted', replaces_source_id: deleted.source_id, schedule_period: 30 },
      { query_text: 'reworded', replaces_source_id: reworded.source_id },
    ]);
    const held = async (number) => textsOf(await service.list(`${pack.path}/versions/${number}/sources?page_size=3`));
    expect(await held(1)).toEqual(['again', 'deleted', 'edited', 'reworded']);
    expect(await held(2)).toEqual(['again', 'edited', 'later', 'other words']);
    expect(await held(3)).toEqual(await held(1));
    expect(await service.get(`${pack.path}/versions/2`)).toMatchObject({ name: 'Second', query_count: 4 });
  });
});
