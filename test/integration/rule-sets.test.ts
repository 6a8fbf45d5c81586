import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sql } from '../../infra/postgres/sql.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { candidate, report, send, videoUrl } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const CONFIRM = { confirm: true };

const banning = (...words) => ({ blacklist: { enabled: true, words } });
const fewestViews = (min_views) => ({ popularity: { enabled: true, min_views } });
const packageWith = (business_rules = {}, queries = ['dunk']) =>
  publishedPackage(service, { queries, rules: { business_rules } });
const edit = ({ path }, body) => service.ok('PATCH', path, body);
const publish = ({ path }) => service.ok('POST', `${path}/publish`, CONFIRM);
const liveOf = async ({ path }) => (await service.get(`${path}/versions`)).items[0];
const draftOf = ({ path }) => service.get(`${path}/draft`);
const wordsOf = (version) => version.rules.business_rules.blacklist.words;
const planOf = async ({ path }) => (await service.get(`${path}/packages`)).items;
const leaseOf = async (pack) =>
  (await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 1000 })).items.filter(
    ({ package_id }) => package_id === pack.id,
  );

async function refusalOf(...request) {
  const { status, body } = await service.call(...request);
  return [status, body.error?.code];
}

async function ruleSetOf(business_rules, ...packages) {
  const { rule_set_id: id, name } = await service.ok('POST', '/rule-sets', { name: randomUUID(), business_rules });
  const set = { id, name, path: `/rule-sets/${id}` };
  if (packages.length === 0) return set;
  await edit(set, { add_package_ids: packages.map((pack) => pack.id) });
  await publish(set);
  return set;
}

async function publishWords(set, ...words) {
  await edit(set, { business_rules: banning(...words) });
  return publish(set);
}

test('one new word reaches every package, beside its own, and a run under way keeps its rules', async () => {
  const [plain, own] = [await packageWith(), await packageWith(banning('bet', 'cricket'))];
  const set = await ruleSetOf(banning('bet'), plain, own);
  const [earlier] = await leaseOf(own);

  await edit(set, { business_rules: banning('bet', '博彩') });
  expect(wordsOf(await liveOf(plain))).toEqual(['bet']);
  expect(await publish(set)).toMatchObject({ version_number: 2, published_count: 2, has_draft: false });
  expect(wordsOf(await liveOf(plain))).toEqual(['bet', '博彩']);
  const live = await liveOf(own);
  expect(wordsOf(live)).toEqual(['bet', '博彩', 'cricket']);
  expect(live).toMatchObject({ version_number: 3, rule_version: '3', query_count: 1 });
  expect(live.rule_set).toMatchObject({ version_number: 2, own_rules: banning('cricket') });
  expect(await service.list(`${own.path}/versions/3/sources`)).toMatchObject([{ query_text: 'dunk' }]);

  const judged = async ({ run_id }) => {
    const candidates = [{ url: videoUrl(1), title: '体育博彩' }];
    return (await service.ok('POST', '/worker/rules:judge', { run_id, candidates })).items[0].result;
  };
  expect(await judged(earlier)).toBe('pass');
  await send(service, report(earlier, service.clock.now()));
  await service.ok('POST', `/queries/${earlier.source_id}/run`);
  const [later] = await leaseOf(own);
  expect(later).toMatchObject({ version_id: live.version_id, rule_version: '3', rules: live.rules });
  expect(await judged(later)).toBe('reject');

  // The package had `bet` before it joined, and that copy must not outlive the set's.
  await publishWords(set, '博彩');
  expect(wordsOf(await liveOf(own))).toEqual(['博彩', 'cricket']);
  expect((await service.list(`${set.path}/versions`)).map((version) => version.version_number)).toEqual([3, 2, 1]);
  expect(await service.list(`/audit-log?action=rule_set.publish&keyword=${set.id}`)).toHaveLength(3);
  const [record] = await service.list(`/audit-log?action=package.publish&package_id=${own.id}`);
  expect(record.after_value).toMatchObject({ version_number: 4, rule_set: { name: set.name, version_number: 3 } });
});

test("a package's own limit takes the place of the set's, unless it was the same on joining", async () => {
  const [same, niche] = [await packageWith(fewestViews(1000)), await packageWith(fewestViews(10))];
  const set = await ruleSetOf(fewestViews(1000), same, niche);
  await edit(set, { business_rules: fewestViews(2000) });
  expect(await planOf(set)).toMatchObject([
    { package_id: same.id, change: 'updated', changed_rule_ids: ['popularity'], replaced_rule_ids: [] },
    { package_id: niche.id, change: 'updated', changed_rule_ids: [], replaced_rule_ids: ['popularity'] },
  ]);
  await publish(set);
  expect(await liveOf(same)).toMatchObject({ rules: { business_rules: fewestViews(2000) } });
  expect(await liveOf(niche)).toMatchObject({ rules: { business_rules: fewestViews(10) }, rule_version: '1' });

  await edit(niche, { rules: { business_rules: { popularity: { enabled: false } } } });
  expect((await draftOf(niche)).rules.business_rules).toMatchObject(fewestViews(2000));
});

test("a package's draft is not published, and keeps its changes on top of the set's", async () => {
  const pack = await packageWith();
  const set = await ruleSetOf(banning('bet'), pack);
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\ndrafted,youtube,normal,7,a,b,c`);
  const { draft_revision } = await edit(pack, {
    name: 'Renamed in the draft',
    rules: { max_retries: 9, business_rules: banning('mine') },
  });
  await publishWords(set, 'bet', 'odds');

  const live = await liveOf(pack);
  expect(live).toMatchObject({ version_number: 3, name: pack.name, rules: { max_retries: 3 }, query_count: 1 });
  expect(wordsOf(live)).toEqual(['bet', 'odds']);
  expect((await leaseOf(pack)).map((task) => task.query_text)).toEqual(['dunk']);
  const diff = await service.get(`${pack.path}/draft/diff`);
  expect(diff).toMatchObject({ from_version_number: 3, to_version_number: 4, sources: { added: 1 } });
  expect(diff.settings.map(({ field }) => field)).toEqual([
    'name',
    'rules.max_retries',
    'rules.business_rules.blacklist',
  ]);
  const unseen = { ...CONFIRM, draft_revision };
  expect(await refusalOf('POST', `${pack.path}/publish`, unseen)).toEqual([409, 'DRAFT_CHANGED']);

  await publish(pack);
  expect(await liveOf(pack)).toMatchObject({ version_number: 4, rule_version: '4', query_count: 2 });
  expect(wordsOf(await liveOf(pack))).toEqual(['bet', 'odds', 'mine']);
  expect(await service.list(`${pack.path}/versions/3/sources`)).toHaveLength(1);
  expect((await leaseOf(pack)).map((task) => task.query_text)).toEqual(['drafted']);
});

test("a version that a set publishes lacks the sources deleted since the last, and has none of the draft's", async () => {
  const pack = await packageWith({}, ['dunk', 'block', 'steal']);
  const [, deleted, edited] = pack.sources;
  await service.ok('DELETE', `/queries/${deleted.source_id}?confirm=true`);
  await service.ok('PATCH', `/queries/${edited.source_id}`, { query_text: 'steals' });
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\ndrafted,youtube,normal,7,a,b,c`);
  await ruleSetOf(banning('bet'), pack);

  const textsAt = async (path) => (await service.list(pack.path + path)).map(({ query_text }) => query_text).sort();
  expect(await liveOf(pack)).toMatchObject({ version_number: 2, query_count: 2, account_count: 0 });
  expect(await textsAt('/versions/1/sources')).toEqual(['block', 'dunk', 'steal']);
  expect(await textsAt('/versions/2/sources')).toEqual(['dunk', 'steal']);
  await service.ok('POST', `${pack.path}/versions/2/restore`, CONFIRM);
  expect(await textsAt('/queries')).toEqual(['dunk', 'steal']);
});

test('paused, completed and never published packages get the rules, and stay as they are', async () => {
  const [paused, completed] = [await packageWith(), await packageWith({}, [{ text: 'once', period: 0 }])];
  await service.ok('POST', `${paused.path}/pause`, CONFIRM);
  await send(service, report((await leaseOf(completed))[0], service.clock.now()));
  const set = await ruleSetOf(banning('bet'), paused, completed);
  const unpublished = await draftPackage(service);
  await edit(unpublished, { rule_set_id: set.id });

  expect(await publishWords(set, 'odds')).toMatchObject({ package_count: 3, published_count: 2 });
  expect((await planOf(set)).map(({ status }) => status)).toEqual(['paused', 'completed', 'draft']);
  const versions = [await liveOf(paused), await liveOf(completed), await draftOf(unpublished)];
  expect(versions.map(wordsOf)).toEqual([['odds'], ['odds'], ['odds']]);
  expect(await leaseOf(paused)).toEqual([]);
});

test('a publish is all or nothing, and only of what was shown', async () => {
  const many = Array.from({ length: 499 }, (_, index) => `word${index}`);
  const [small, full] = [await packageWith(), await packageWith(banning(...many))];
  const set = await ruleSetOf(banning('bet'), small, full);
  const oneMore = { rules: { business_rules: banning(...many, 'more') } };
  expect(await refusalOf('PATCH', full.path, oneMore)).toEqual([400, 'COMBINED_RULES_TOO_LARGE']);
  await edit(set, { business_rules: banning('bet', 'odds') });
  expect((await planOf(set)).map((pack) => pack.unfit_rule_ids)).toEqual([[], ['blacklist']]);
  const publishing = (fingerprint) => refusalOf('POST', `${set.path}/publish`, { ...CONFIRM, fingerprint });
  expect(await publishing()).toEqual([409, 'COMBINED_RULES_TOO_LARGE']);

  const { fingerprint } = await service.get(`${set.path}/packages`);
  await edit(full, { rules: { business_rules: banning('few') } });
  await publish(full);
  expect(await publishing(fingerprint)).toEqual([409, 'RULE_SET_CHANGED']);

  // By then every package has been written.
  const { db } = service.context;
  await db.query("ALTER TABLE rule_set_version ADD CONSTRAINT broken CHECK (published_by = '') NOT VALID");
  expect((await publishing())[0]).toBe(500);
  await db.query('ALTER TABLE rule_set_version DROP CONSTRAINT broken');
  expect(await service.get(set.path)).toMatchObject({ version_number: 1, has_draft: true });
  expect(wordsOf(await liveOf(small))).toEqual(['bet']);

  expect((await publishing((await service.get(`${set.path}/packages`)).fingerprint))[0]).toBe(200);
  expect(await publishing()).toEqual([409, 'NOTHING_TO_PUBLISH']);
});

test('the effect on each package is estimated, with a warning where intake would halve', async () => {
  const titles = [
    ['bet now', 'bet more', 'dunk', 'block'],
    ['bet now', 'dunk', 'block', 'steal'],
  ];
  const packs = [await packageWith(), await packageWith(), await packageWith(banning('bet'))];
  const now = service.clock.now();
  const runOf = (own, index) =>
    report(packs[index].sources[0], now, {
      candidates: own.map((title, video) => ({ ...candidate(100 + 10 * index + video, 4, now), title })),
    });
  await send(service, ...titles.map(runOf));
  const set = await ruleSetOf(banning('bet'));
  await edit(set, { add_package_ids: packs.map((pack) => pack.id) });

  const first = await service.get(`${set.path}/intake-changes?page_size=2`);
  expect(first.items).toMatchObject([
    { package_id: packs[0].id, warning: 'INTAKE_HALVES', estimate: { before_count: 4, after_count: 2 } },
    { package_id: packs[1].id, warning: null, estimate: { before_count: 4, after_count: 3 } },
  ]);
  expect(await service.get(`${set.path}/intake-changes?page_token=${first.next_page_token}`)).toEqual({
    items: [{ package_id: packs[2].id, warning: null, estimate: null }],
    next_page_token: null,
  });

  vi.spyOn(service.context.clickhouse, 'query').mockRejectedValue(new Error('Out of memory'));
  onTestFinished(() => vi.restoreAllMocks());
  const unchecked = await service.get(`${set.path}/intake-changes`);
  expect(unchecked.items.map(({ warning }) => warning)).toEqual(['NOT_CHECKED', 'NOT_CHECKED', null]);
  vi.restoreAllMocks();

  await publish(set);
  const tried = await service.ok('POST', `${packs[1].path}/rules:preview`, { business_rules: banning('dunk') });
  expect(tried).toMatchObject({ video_count: 4, would_pass_count: 2 });
});

test('a restored version has the rules that it had, until it takes the newest', async () => {
  const pack = await packageWith();
  const set = await ruleSetOf(banning('bet'), pack);
  await publishWords(set, 'odds');
  await service.ok('POST', `${pack.path}/versions/2/restore`);
  await edit(pack, { rules: { business_rules: banning('mine') } });
  await publish(pack);
  expect(wordsOf(await liveOf(pack))).toEqual(['bet', 'mine']);
  expect(await planOf(set)).toMatchObject([{ rule_set_version: 1, change: null }]);

  await edit(set, { add_package_ids: [pack.id] });
  expect(await publish(set)).toMatchObject({ version_number: 2, published_count: 1 });
  expect(wordsOf(await liveOf(pack))).toEqual(['odds', 'mine']);
  expect(await edit(set, { add_package_ids: [pack.id] })).toMatchObject({ has_draft: false });
});

test('a set in use cannot be deleted, and a package that leaves keeps the rules as its own', async () => {
  const [pack, moving] = [await packageWith(banning('mine')), await packageWith(banning('mine'))];
  const set = await ruleSetOf(banning('bet'), pack, moving);
  const other = await ruleSetOf(banning('other'));
  await edit(other, { add_package_ids: [moving.id] });
  expect(await planOf(other)).toMatchObject([{ change: 'added', other_rule_set: set.name }]);
  await publish(other);
  expect(wordsOf(await liveOf(moving))).toEqual(['other', 'mine']);
  expect(await refusalOf('DELETE', `${set.path}?confirm=true`)).toEqual([409, 'RULE_SET_IN_USE']);

  await edit(set, { remove_package_ids: [pack.id], business_rules: banning('never reaches it') });
  expect(await publish(set)).toMatchObject({ package_count: 0, published_count: 1 });
  expect(await liveOf(pack)).toMatchObject({ rule_set: null, rule_version: '2' });
  await service.ok('DELETE', `${set.path}?confirm=true`);
  const restored = await service.ok('POST', `${pack.path}/versions/2/restore`);
  expect([restored.rule_set, wordsOf(restored)]).toEqual([null, ['bet', 'mine']]);
  expect(await refusalOf('PATCH', pack.path, { rule_set_id: set.id })).toEqual([404, 'RULE_SET_NOT_FOUND']);
  await service.ok('POST', '/rule-sets', { name: set.name });
});

test("the plan names the other set that only a package's draft has chosen", async () => {
  const pack = await packageWith();
  const [chosen, set] = [await ruleSetOf(banning('chosen')), await ruleSetOf(banning('bet'))];
  await edit(pack, { rule_set_id: chosen.id });
  await edit(set, { add_package_ids: [pack.id] });
  expect(await planOf(set)).toMatchObject([{ change: 'added', other_rule_set: chosen.name }]);
  await publish(set);
  expect(wordsOf(await draftOf(pack))).toEqual(['bet']);

  await edit(pack, { rule_set_id: chosen.id });
  await edit(set, { business_rules: banning('odds') });
  expect(await planOf(set)).toMatchObject([{ change: 'updated', other_rule_set: null }]);
});

test('every schedule notes the new rule version, also when that takes many steps', async () => {
  const pack = await draftPackage(service);
  const rows = Array.from({ length: 1100 }, (_, index) => `query ${index},youtube,normal,7,a,b,c`);
  await importFile(service, pack, 'queries', [QUERY_HEADER, ...rows].join('\n'));
  await publish(pack);
  await ruleSetOf(banning('bet'), pack);
  const noted = sql`SELECT DISTINCT rule_version, enabled FROM schedule_policy WHERE package_id = ${pack.id}`;
  expect(await service.context.db.query(noted)).toEqual([{ rule_version: '2', enabled: true }]);
});

test('bad changes to a set are refused, and its draft can be discarded', async () => {
  const set = await ruleSetOf(banning('bet'));
  const patching = (body) => refusalOf('PATCH', set.path, body);
  expect(await refusalOf('POST', '/rule-sets', { name: set.name.toUpperCase() })).toEqual([409, 'RULE_SET_NAME_TAKEN']);
  expect(await patching({ business_rules: { blacklist: { patterns: ['(?=a)'] } } })).toEqual([400, 'INVALID_REQUEST']);
  expect(await patching({ add_package_ids: ['none'] })).toEqual([404, 'PACKAGE_NOT_FOUND']);
  await edit(set, { business_rules: banning('odds'), draft_revision: 1 });
  expect(await patching({ business_rules: banning('late'), draft_revision: 1 })).toEqual([409, 'DRAFT_CHANGED']);
  const discarded = await service.ok('POST', `${set.path}/draft/discard`, CONFIRM);
  expect(discarded).toMatchObject({ has_draft: false, draft_rules: null, business_rules: banning('bet') });
});

test('a package that was deleted can be taken out of the draft that adds it', async () => {
  const [set, pack] = [await ruleSetOf(banning('bet')), await draftPackage(service)];
  await edit(set, { add_package_ids: [pack.id] });
  await service.ok('DELETE', `${pack.path}?confirm=true`);
  expect(await edit(set, { remove_package_ids: [pack.id] })).toMatchObject({ has_draft: false });
});
