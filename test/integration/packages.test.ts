import { describe, expect, it } from 'vitest';
import { setAttention } from '../../catalog/packages/package-status.ts';
import { DAY } from '../../core/clock.ts';
import { draftPackage, publishedPackage } from '../support/packages.ts';
import { signedInUser } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const SOURCE = { platform: 'youtube', schedule_period: 7, category_l1: 'a', category_l2: 'b', category_l3: 'c' };
const refusal = ({ status, body }) => `${status} ${body?.error?.code}`;
const act = (pack, action, body = {}) => service.ok('POST', `${pack.path}/${action}`, { confirm: true, ...body });
const attempt = async (pack, action) =>
  refusal(await service.call('POST', `${pack.path}/${action}`, { confirm: true }));
const remove = (pack) => service.call('DELETE', `${pack.path}?confirm=true`);
const attend = (pack, reasons) =>
  service.context.db.transaction((tx) => setAttention(tx, [{ package_id: pack.id, reasons }], service.clock.now()));

async function lease(pack) {
  const { items } = await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 1000 });
  return items.filter((task) => task.package_id === pack.id);
}

/** Runs what is due, with a yield that leaves the period as it is. */
async function runDue(pack) {
  const now = service.clock.now();
  const tasks = await lease(pack);
  await send(
    service,
    ...tasks.map((task, index) => report(task, now, { candidates: candidates(index * 10, 6, 4, now) })),
  );
}

describe("a package's life", () => {
  it('is created, read, edited, published, paused, resumed and deleted, all of it audited', async () => {
    const pack = await publishedPackage(service, { name: 'Life', queries: ['dunks'] });
    expect(await service.ok('PATCH', pack.path, { name: 'Life 2' })).toMatchObject({ name: 'Life', has_draft: true });
    expect(await act(pack, 'publish')).toMatchObject({ name: 'Life 2', version_number: 2, status: 'pending' });
    expect((await act(pack, 'pause')).status).toBe('paused');
    expect((await act(pack, 'resume')).status).toBe('pending');
    expect(refusal(await remove(pack))).toBe('409 PACKAGE_NOT_PAUSED');
    await act(pack, 'pause');
    expect((await remove(pack)).status).toBe(204);
    expect(refusal(await service.call('GET', pack.path))).toBe('404 PACKAGE_NOT_FOUND');
    expect(refusal(await remove(pack))).toBe('404 PACKAGE_NOT_FOUND');

    const log = (await service.list(`/audit-log?package_id=${pack.id}`))
      .filter(({ action }) => action.startsWith('package.'))
      .reverse();
    expect(log.map(({ action }) => action.slice(8))).toEqual([
      'create',
      'publish',
      'edit',
      'publish',
      'pause',
      'resume',
      'pause',
      'delete',
    ]);
    expect(log[2]).toMatchObject({ before_value: { name: 'Life' }, after_value: { name: 'Life 2' } });
    expect(log[7]).toMatchObject({
      before_value: { name: 'Life 2', status: 'paused' },
      after_value: { status: 'deleted' },
    });
  });

  it.each(['name', 'owner', 'description'])('needs its %s', async (field) => {
    const whole = { name: 'n', owner: 'o', description: 'd' };
    for (const value of [undefined, '  ']) {
      const reply = await service.call('POST', '/strategy-packages', { ...whole, [field]: value });
      expect([reply.status, reply.body.error.details[0].field]).toEqual([400, field]);
    }
    expect((await service.call('PATCH', (await draftPackage(service)).path, { [field]: ' ' })).status).toBe(400);
  });

  it('shows categories and sports from its sources, both kinds of source, its funnel and its last run', async () => {
    const pack = await publishedPackage(service, {
      queries: [{ text: 'dunks', categories: ['Sport', 'Ball', 'Basketball'] }],
      accounts: [
        { url: 'https://www.tiktok.com/@surf', platform: 'tiktok', categories: ['Outdoors', 'Sea', 'Surfing'] },
      ],
    });
    await runDue(pack);
    const shown = await service.get(pack.path);
    expect(shown).toMatchObject({
      status: 'running',
      categories: ['Outdoors', 'Sport'],
      sports: ['Basketball', 'Surfing'],
      query_count: 1,
      account_count: 1,
    });
    expect(Date.parse(shown.last_run_at)).toBe(service.clock.now().getTime());
    expect(await service.get(`${pack.path}/metrics`)).toMatchObject({
      candidate_count: 12,
      canonical_count: 12,
      business_pass_count: 12,
      download_success_count: 12,
      asset_write_count: 12,
    });
  });

  it('changes nothing without a confirmation', async () => {
    const pack = await draftPackage(service);
    for (const action of ['publish', 'pause', 'resume', 'draft/discard']) {
      for (const body of [{}, { confirm: false }]) {
        expect(refusal(await service.call('POST', `${pack.path}/${action}`, body))).toBe('400 INVALID_REQUEST');
      }
    }
    for (const query of ['', '?confirm=false'])
      expect((await service.call('DELETE', pack.path + query)).status).toBe(400);
    expect(await attempt(pack, 'pause')).toBe('409 PACKAGE_NOT_RUNNING');
    expect(await attempt(pack, 'resume')).toBe('409 PACKAGE_NOT_PAUSED');
    expect((await remove(pack)).status).toBe(204);
  });

  it('starts nothing while paused, even when published, and lets a run finish', async () => {
    const pack = await publishedPackage(service, { queries: ['first'] });
    const [task] = await lease(pack);
    await act(pack, 'pause');
    await send(service, report(task, service.clock.now(), { candidates: candidates(0, 6, 4, service.clock.now()) }));
    const settings = { platform: 'youtube', schedule_period: 7, category_l1: 'a', category_l2: 'b', category_l3: 'c' };
    await service.ok('POST', `${pack.path}/queries`, { query_text: 'second', ...settings });
    expect(await act(pack, 'publish')).toMatchObject({ status: 'paused', version_number: 2 });
    expect(await lease(pack)).toEqual([]);
    expect((await service.get(`${pack.path}/metrics`)).ingested_count).toBe(6);
    expect((await act(pack, 'resume')).status).toBe('running');
    expect((await lease(pack)).map((next) => next.query_text)).toEqual(['second']);
  });

  it.each([
    [false, 0],
    [true, 1],
  ])('resumed with catch_up %s makes up for %i of its missed runs', async (catch_up, runs) => {
    const pack = await publishedPackage(service, { queries: [{ text: 'daily', period: 1 }] });
    await runDue(pack);
    await act(pack, 'pause');
    service.clock.advance(3.5 * DAY);
    await act(pack, 'resume', { catch_up });
    expect(await lease(pack)).toHaveLength(runs);
    expect((await service.list(`${pack.path}/queries`))[0].schedule_period).toBe(1);
  });

  it('is read-only once completed, and leaves its figures behind when deleted', async () => {
    const pack = await publishedPackage(service, { queries: [{ text: 'once', period: 0 }] });
    await runDue(pack);
    for (const action of ['publish', 'pause', 'resume', 'versions/1/restore']) {
      expect(await attempt(pack, action)).toBe('409 PACKAGE_COMPLETED');
    }
    expect(refusal(await service.call('PATCH', pack.path, { name: 'x' }))).toBe('409 PACKAGE_COMPLETED');
    expect((await remove(pack)).status).toBe(204);
    await service.sync();
    const query = `SELECT toUInt32(count()) FROM asset_attribution WHERE package_id = '${pack.id}'`;
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual([[6]]);
    expect((await service.list('/strategy-packages')).map((item) => item.package_id)).not.toContain(pack.id);
  });

  it('needs attention only while it runs, and is reported once', async () => {
    const pack = await publishedPackage(service, { queries: ['watched'] });
    expect(await attend(pack, ['TASKS_FAILING'])).toEqual([]);
    await runDue(pack);
    // The background review would put the real reasons back.
    await service.context.db.exclusive('review packages', async () => {
      expect(await attend(pack, ['TASKS_FAILING'])).toMatchObject([
        { package_id: pack.id, owner: 'ops', reasons: ['TASKS_FAILING'] },
      ]);
      expect(await attend(pack, ['TASKS_FAILING', 'LOW_INGEST_RATE'])).toEqual([]);
      expect(await service.list(`/strategy-packages?only_abnormal=true&keyword=${pack.id}`)).toMatchObject([
        { status: 'needs_attention', attention_reasons: ['LOW_INGEST_RATE', 'TASKS_FAILING'] },
      ]);
      await attend(pack, []);
      expect(await service.get(pack.path)).toMatchObject({ status: 'running', attention_reasons: [] });
      await attend(pack, ['TASKS_FAILING']);
      await act(pack, 'pause');
      expect(await attend(pack, ['TASKS_FAILING'])).toEqual([]);
      expect(await service.get(pack.path)).toMatchObject({ status: 'paused', attention_reasons: [] });
    });
  });
});

describe('a new package', () => {
  const basics = { name: 'New', owner: 'ops', description: 'A test' };
  const create = (body, caller = service) => caller.call('POST', '/strategy-packages', { ...basics, ...body });

  it('takes rules and platforms, and checks them as an edit does', async () => {
    const rules = { listing_limit: 7, business_rules: { popularity: { enabled: true } } };
    const { package_id } = (await create({ rules, enabled_platforms: ['tiktok', 'youtube', 'tiktok'] })).body;
    expect(await service.get(`/strategy-packages/${package_id}/draft`)).toMatchObject({
      rules: { ...rules, max_retries: 3 },
      enabled_platforms: ['youtube', 'tiktok'],
    });
    for (const bad of [{ listing_limit: 0 }, { business_rules: { blacklist: { patterns: ['('] } } }]) {
      expect(refusal(await create({ rules: bad }))).toBe('400 INVALID_REQUEST');
    }
  });

  it.each(['name', 'owner', 'description'])('needs a %s that can be seen', async (field) => {
    for (const blank of ['  ', '\u3000', '\u200b \u2060']) {
      expect(refusal(await create({ [field]: blank }))).toBe('400 INVALID_REQUEST');
    }
  });

  it('is owned by its creator unless it names another user or none, and notifies them', async () => {
    const [ann, bo] = [await signedInUser(service, 'ann', 'operator'), await signedInUser(service, 'bo', 'operator')];
    const ownerOf = async (body, caller) => (await create(body, caller)).body.owner_user_id;
    expect(await ownerOf({ owner_user_id: bo.user_id }, ann)).toBe(bo.user_id);
    expect(await ownerOf({ owner_user_id: null }, ann)).toBe(null);
    expect(await ownerOf({}, service)).toBe(null);

    const { package_id } = (await create({ rules: { max_retries: 0 } }, ann)).body;
    const pack = { id: package_id, path: `/strategy-packages/${package_id}` };
    const account = { account_url: 'https://www.youtube.com/@gone', account_name: 'Gone', ...SOURCE };
    const { source_id } = await service.ok('POST', `${pack.path}/accounts`, account);
    await act(pack, 'publish');
    for (let task = 0; task < 3; task++) {
      await service.ok('POST', `/accounts/${source_id}/run`);
      const [run] = await lease(pack);
      await send(service, report(run, service.clock.now(), { status: 'failed', error_code: 'NOT_FOUND' }));
    }
    expect((await ann.get('/inbox?mine=true')).items).toMatchObject([{ kind: 'account_paused', package_id }]);
    expect((await bo.get('/inbox?mine=true')).items).toEqual([]);
  });
});

describe('completion', () => {
  const ONCE = { text: 'once', period: 0 };
  const foresee = async (pack, change) => (await service.get(`${pack.path}/completion?${change}`)).completion;
  const addQuery = (pack, query_text, more) =>
    service.ok('POST', `${pack.path}/queries`, { query_text, ...SOURCE, ...more });
  const deleteQuery = ({ source_id }) => service.ok('DELETE', `/queries/${source_id}?confirm=true`);
  async function statusOf(pack) {
    await service.sync();
    return (await service.get(pack.path)).status;
  }

  it('is foreseen for deleting the last recurring source, and for making it a one-off', async () => {
    const pack = await publishedPackage(service, { queries: [ONCE, 'first', 'last'] });
    const [once, first, last] = pack.sources;
    expect(await foresee(pack, `delete_source_id=${last.source_id}`)).toBe(null);
    expect(await foresee(pack, `one_off_source_id=${last.source_id}`)).toBe(null);
    await deleteQuery(first);
    expect(await foresee(pack, `delete_source_id=${last.source_id}`)).toBe('after_last_runs');

    await runDue(pack);
    expect(await foresee(pack, `delete_source_id=${once.source_id}`)).toBe(null);
    expect(await foresee(pack, `one_off_source_id=${last.source_id}`)).toBe('after_last_runs');
    expect(await foresee(pack, `delete_source_id=${last.source_id}`)).toBe('at_once');
    await deleteQuery(last);
    expect(await statusOf(pack)).toBe('completed');
    expect(refusal(await service.call('GET', `${pack.path}/completion`))).toBe('400 INVALID_REQUEST');
  });

  it('is foreseen for restoring a version, and again for publishing it', async () => {
    const pack = await publishedPackage(service, { queries: [ONCE] });
    await addQuery(pack, 'weekly');
    expect(await foresee(pack, 'draft=published')).toBe(null);
    await act(pack, 'publish');
    await runDue(pack);
    await addQuery(pack, 'unpublished');
    expect([await foresee(pack, 'restore_version=1'), await foresee(pack, 'restore_version=2')]).toEqual([
      'at_once',
      null,
    ]);

    await act(pack, 'versions/1/restore');
    expect([await foresee(pack, 'draft=published'), await foresee(pack, 'draft=discarded')]).toEqual(['at_once', null]);
    expect((await act(pack, 'publish')).status).toBe('completed');
  });

  it('is foreseen for discarding the last source to run, and for setting all to one-off', async () => {
    const pack = await publishedPackage(service, { queries: [ONCE] });
    const other = await publishedPackage(service, { queries: ['chosen', 'left'] });
    const added = await addQuery(pack, 'weekly');
    await runDue(pack);
    const bulk = { source_ids: [added.source_id, other.sources[0].source_id], changes: { schedule_period: 0 } };
    expect((await service.ok('POST', '/sources:bulk-update', { ...bulk, dry_run: true })).completing_packages).toEqual([
      { package_id: pack.id, name: pack.name, completion: 'after_last_runs' },
    ]);
    expect(await foresee(pack, 'draft=discarded')).toBe('at_once');
    expect((await act(pack, 'draft/discard')).status).toBe('completed');
  });

  it('leaves a draft that can be discarded', async () => {
    const pack = await publishedPackage(service, { queries: [ONCE] });
    await service.ok('PATCH', pack.path, { name: 'Stuck' });
    await runDue(pack);
    expect(await act(pack, 'draft/discard')).toMatchObject({ status: 'completed', has_draft: false });
  });

  it('is undone by reopening, until a source that is published later is done too', async () => {
    const pack = await publishedPackage(service, { queries: [ONCE, { text: 'twice', period: 0 }] });
    expect(await attempt(pack, 'reopen')).toBe('409 PACKAGE_NOT_COMPLETED');
    await runDue(pack);
    expect((await act(pack, 'reopen')).status).toBe('running');
    expect(await service.list(`/audit-log?package_id=${pack.id}&action=package.reopen`)).toHaveLength(1);

    await deleteQuery(pack.sources[1]);
    await addQuery(pack, 'dropped');
    expect(await foresee(pack, 'draft=discarded')).toBe(null);
    await act(pack, 'draft/discard');
    await service.ok('PATCH', pack.path, { name: 'Reopened' });
    await act(pack, 'publish');
    expect([await statusOf(pack), await lease(pack)]).toEqual(['running', []]);

    await addQuery(pack, 'twice', { schedule_period: 0 });
    expect(await foresee(pack, 'draft=published')).toBe('after_last_runs');
    await act(pack, 'publish');
    await runDue(pack);
    expect(await statusOf(pack)).toBe('completed');
  });
});

describe('the list of packages', () => {
  const names = async (filter) => (await service.list(`/strategy-packages?${filter}`)).map((item) => item.name);

  it('is filtered', async () => {
    service.clock.set('2026-05-01T23:59:59+08:00');
    await publishedPackage(service, { name: 'Élite 100% 篮球', queries: [{ text: 'a', platform: 'instagram' }] });
    service.clock.set('2026-05-02T00:00:00+08:00');
    await publishedPackage(service, { name: 'Cooking', queries: [{ text: 'a', categories: ['Food', 'b', 'c'] }] });
    await draftPackage(service, 'Empty');

    for (const keyword of ['éLITE', '%', '篮球', 'e 100% ']) {
      expect(await names(`keyword=${encodeURIComponent(keyword)}`)).toEqual(['Élite 100% 篮球']);
    }
    expect(await names('keyword=(.*[')).toEqual([]);
    expect(await names('platform=instagram')).toEqual(['Élite 100% 篮球']);
    expect(await names('category_l1=Food')).toEqual(['Cooking']);
    expect(await names('from=2026-05-01&to=2026-05-01')).toEqual(['Élite 100% 篮球']);
    expect(await names('from=2026-05-02&only_abnormal=false&keyword=')).toEqual(['Empty', 'Cooking']);
    expect(await names('from=2026-05-02&only_abnormal=true')).toEqual([]);
    expect(await names('from=2026-05-02&status=draft')).toEqual(['Empty']);
    expect((await service.call('GET', '/strategy-packages?from=2026-05-02&to=2026-05-01')).status).toBe(400);
  });

  it('neither skips nor repeats while packages come and go', async () => {
    const packs = [];
    for (const number of [1, 2, 3, 4, 5]) packs.push(await draftPackage(service, `paged ${number}`));
    const first = await service.get('/strategy-packages?keyword=paged&page_size=2');
    await draftPackage(service, 'paged 6');
    await remove(packs[3]);
    const second = await service.get(`/strategy-packages?keyword=paged&page_token=${first.next_page_token}`);
    expect([...first.items, ...second.items].map(({ name }) => name.at(-1)).join('')).toBe('54321');
  });
});
