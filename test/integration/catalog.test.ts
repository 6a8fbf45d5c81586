import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import {
  ACCOUNT_HEADER,
  draftPackage,
  importFile,
  publishedPackage,
  QUERY_HEADER,
  upload,
} from '../support/packages.ts';
import { useService } from '../support/service.ts';

const service = useService();

const csv = (...texts) => [QUERY_HEADER, ...texts.map((text) => `${text},youtube,high,7,体育,球类,篮球`)].join('\n');
const validate = (pack, content, fields) =>
  service.call('POST', `${pack.path}/queries:validate-import`, upload(content, fields));
const commit = (pack, batch_id, idempotency_key) =>
  service.call('POST', `${pack.path}/queries:import`, { batch_id, idempotency_key });
const publish = (pack) => service.call('POST', `${pack.path}/publish`, { confirm: true });
const textsOf = async (pack) => (await service.list(`${pack.path}/queries?page_size=2`)).map((row) => row.query_text);
const refusal = ({ status, body }) => `${status} ${body.error?.code}`;
const rowsOf = (table, pack, order) =>
  service.context.db.query({
    text: `SELECT * FROM ${table} WHERE package_id = $1 ORDER BY ${order}`,
    values: [pack.id],
  });

describe('packages', () => {
  it('goes from draft to published, and opens a new version for later rows', async () => {
    const pack = await draftPackage(service);
    expect(refusal(await publish(pack))).toBe('409 PACKAGE_HAS_NO_SOURCES');
    await importFile(service, pack, 'queries', csv('dunks'));
    expect(await service.list(`${pack.path}/queries`)).toMatchObject([{ status: 'draft', next_run_at: null }]);
    expect(refusal(await service.call('POST', `${pack.path}/publish`, {}))).toBe('400 INVALID_REQUEST');
    expect((await publish(pack)).body).toMatchObject({ status: 'pending', version_number: 1, has_draft: false });
    expect(refusal(await publish(pack))).toBe('409 NOTHING_TO_PUBLISH');

    await importFile(service, pack, 'queries', csv('blocks'));
    expect(await service.get(pack.path)).toMatchObject({ version_number: 1, has_draft: true, categories: ['体育'] });
    expect((await publish(pack)).body).toMatchObject({ version_number: 2, query_count: 2, account_count: 0 });
    expect((await rowsOf('package_version', pack, 'version_number')).map((row) => row.rule_version)).toEqual([
      '1',
      '1',
    ]);
    const sources = await service.list(`${pack.path}/queries`);
    expect(sources.map((row) => Date.parse(row.next_run_at))).toEqual(Array(2).fill(service.clock.now().getTime()));
  });

  it('pages newest first, without repeats while packages arrive', async () => {
    const packs = [await draftPackage(service), await draftPackage(service), await draftPackage(service)];
    const first = await service.get('/strategy-packages?page_size=2');
    await draftPackage(service);
    const second = await service.get(`/strategy-packages?page_size=1&page_token=${first.next_page_token}`);
    expect([...first.items, ...second.items].map((row) => row.package_id)).toEqual(packs.map((p) => p.id).reverse());
    expect(refusal(await service.call('GET', '/strategy-packages?page_token=x'))).toBe('400 INVALID_PAGE_TOKEN');
  });

  it.each(['', '/queries', '/accounts'])('answers 404 for an unknown package%s', async (path) => {
    expect(refusal(await service.call('GET', `/strategy-packages/none${path}`))).toBe('404 PACKAGE_NOT_FOUND');
  });
});

describe('imports', () => {
  it('keeps the first of equal rows as typed, and looks again at commit', async () => {
    const pack = await draftPackage(service);
    const { body } = await validate(pack, csv('NBA  Dunks', 'ｎｂａ dunks', 'blocks', 'steals'));
    expect(body).toMatchObject({ total_rows: 4, valid_rows: 3, duplicate_rows: 1, error_rows: 0 });
    await importFile(service, pack, 'queries', csv('BLOCKS'));
    expect((await commit(pack, body.batch_id, 'k')).body).toMatchObject({ valid_rows: 2, duplicate_rows: 2 });
    expect(await textsOf(pack)).toEqual(['BLOCKS', 'NBA  Dunks', 'steals']);
  });

  it('knows an account by its key', async () => {
    const pack = await draftPackage(service);
    const rows = ['tiktok.com/@Hoops', 'https://m.tiktok.com/@hoops/'].map((url) => `${url},Hoops,tiktok,,3,a,b,c`);
    const result = await importFile(service, pack, 'accounts', [ACCOUNT_HEADER, ...rows].join('\n'));
    expect(result).toMatchObject({ valid_rows: 1, duplicate_rows: 1 });
    expect(await service.list(`${pack.path}/accounts`)).toMatchObject([
      { account_url: 'tiktok.com/@Hoops', handle: '@hoops', priority: 'normal', schedule_period: 3 },
    ]);
  });

  it('lists errors in pages and refuses to commit them', async () => {
    const pack = await draftPackage(service);
    const { body } = await validate(pack, `${csv('fine')}\n\nbad,vimeo,soon,2,a,b,c\nn\0l,youtube,,7,a,b,c`);
    expect(body).toMatchObject({ total_rows: 3, valid_rows: 1, error_rows: 2 });
    expect(body.errors.map((error) => `${error.row_number} ${error.value}`)).toEqual([
      '4 2',
      '4 vimeo',
      '4 soon',
      '5 n\uFFFDl',
    ]);
    expect(await service.list(`/imports/${body.batch_id}/errors?page_size=1`)).toEqual(body.errors);
    const download = await service.call('GET', body.errors_url.replace('/api/v1', ''));
    expect(String(download.bytes)).toContain(body.errors[0].value);
    expect(refusal(await commit(pack, body.batch_id, 'k'))).toBe('409 IMPORT_HAS_ERRORS');
    expect(await textsOf(pack)).toEqual([]);
  });

  it('replays a key, and refuses it with another file', async () => {
    const pack = await draftPackage(service);
    const { body } = await validate(pack, csv('a', 'b'), { idempotency_key: 'k', batch_id: 'weekly-1' });
    const [one, other] = await Promise.all([commit(pack, 'weekly-1', 'k'), commit(pack, 'weekly-1', 'k2')]);
    expect(one.body).toMatchObject({ valid_rows: 2 });
    expect(other.body).toEqual(one.body);
    expect((await validate(pack, csv('a', 'b'), { idempotency_key: 'k' })).body).toEqual(body);
    expect((await commit(pack, (await validate(pack, csv('a', 'b'))).body.batch_id, 'k')).body).toEqual(one.body);

    expect(refusal(await validate(pack, csv('c'), { idempotency_key: 'k' }))).toBe('409 IDEMPOTENCY_KEY_REUSED');
    expect(refusal(await validate(pack, csv('c'), { batch_id: 'weekly-1' }))).toBe('409 BATCH_ID_TAKEN');
    const third = (await validate(pack, csv('c'))).body;
    expect(refusal(await commit(pack, third.batch_id, 'k'))).toBe('409 IDEMPOTENCY_KEY_REUSED');
    expect(refusal(await commit(await draftPackage(service), third.batch_id, 'k'))).toBe('404 BATCH_NOT_FOUND');
    expect(await textsOf(pack)).toEqual(['a', 'b']);
  });

  it('adds a row once when two batches race', async () => {
    const pack = await draftPackage(service);
    const batches = [await validate(pack, csv('a', 'b')), await validate(pack, csv('b', 'c'))];
    const results = await Promise.all(batches.map(({ body }) => commit(pack, body.batch_id)));
    expect(results.map(({ body }) => body.valid_rows).sort()).toEqual([1, 2]);
  });

  it('applies -1 rows first and at once, and audits every row', async () => {
    const pack = await publishedPackage(service, { queries: ['old', 'kept'] });
    const { source_id } = pack.sources[0];
    const elsewhere = await validate(await draftPackage(service), `source_id,schedule_period\n${source_id},-1`);
    expect(elsewhere.body.errors).toMatchObject([{ row_number: 2, field: 'source_id', code: 'UNKNOWN_SOURCE' }]);

    const content = `query_id,${QUERY_HEADER}\n,OLD,youtube,,1,a,b,c\n${source_id},,,,-1\n${source_id},,,,-1`;
    const { batch_id } = (await validate(pack, content)).body;
    expect((await commit(pack, batch_id, 'k')).body).toMatchObject({ valid_rows: 2, duplicate_rows: 1 });
    expect(await textsOf(pack)).toEqual(['kept', 'OLD']);
    expect((await rowsOf('schedule_policy', pack, 'source_id'))[0]).toMatchObject({ source_id, status: 'deleted' });

    const audit = await rowsOf('operation_audit', pack, 'audit_id');
    const file_sha256 = createHash('sha256').update(content).digest('hex');
    expect(audit[0]).toMatchObject({ action: 'package.create', after_value: { name: pack.name } });
    expect(audit.slice(-5)).toMatchObject([
      { action: 'package.publish', before_value: { status: 'draft' }, after_value: { status: 'pending' } },
      { action: 'import.commit', batch_id, file_sha256 },
      { action: 'source.create', row_number: 2, idempotency_key: 'k:2', after_value: { query_text: 'OLD' } },
      { action: 'source.delete', row_number: 3, source_id, before_value: { query_text: 'old', schedule_period: 7 } },
      { action: 'import.skip_duplicate', row_number: 4 },
    ]);
  });

  it('imports a file of several chunks', async () => {
    const pack = await draftPackage(service);
    await importFile(service, pack, 'queries', csv(...Array.from({ length: 5001 }, (_, index) => `q${index}`)));
    expect(await publish(pack)).toMatchObject({ body: { query_count: 5001 } });
  });

  it('stores nothing of a bad upload', async () => {
    const pack = await draftPackage(service);
    const path = `${pack.path}/queries:validate-import`;
    const unclosed = await validate(pack, csv('a', '"b'));
    expect(unclosed).toMatchObject({ status: 400, body: { error: { details: [{ line: 3, field: 'query_text' }] } } });
    expect(refusal(await validate(pack, 'PK\x03\x04'))).toBe('415 UNSUPPORTED_FILE');
    expect(refusal(await validate(pack, Buffer.alloc(50 * 1024 * 1024 + 1, 'a')))).toBe('413 FILE_TOO_LARGE');
    expect(refusal(await validate(pack, csv('a'), { batch_id: 'a/b' }))).toBe('400 INVALID_REQUEST');
    expect(refusal(await service.call('POST', path, new FormData()))).toBe('400 INVALID_REQUEST');
    expect(refusal(await service.call('POST', path, {}))).toBe('415 UNSUPPORTED_MEDIA_TYPE');
    const cutShort = '--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\nabc';
    const headers = { 'content-type': 'multipart/form-data; boundary=x' };
    expect(refusal(await service.call('POST', path, cutShort, headers))).toBe('400 INVALID_REQUEST');
    expect(await rowsOf('import_batch', pack, 'batch_id')).toEqual([]);
  });
});
