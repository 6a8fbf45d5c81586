import * as XLSX from '@e965/xlsx';
import { describe, expect, it } from 'vitest';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER, upload } from '../support/packages.ts';
import { useService } from '../support/service.ts';
import { workbook } from '../support/workbooks.ts';

const service = useService();
const UPDATE = { update_existing: 'true' };
const REST = 'youtube,normal,7,体育,球类,篮球';

const linesOf = (...lines) => lines.join('\r\n');
const cells = (...lines) => lines.map((line) => line.split(','));
const placesOf = ({ errors }) => errors.map((e) => [e.sheet, e.row_number, e.field, e.code].filter(Boolean).join(' '));
const refusal = ({ status, body }) => `${status} ${body.error?.code}`;
const queriesOf = (pack) => service.list(`${pack.path}/queries`);
const download = async (path) => (await service.call('GET', path)).bytes;
const rowsOf = (bytes) => {
  const { Sheets } = XLSX.read(bytes);
  return XLSX.utils.sheet_to_json(Sheets.Sheet1, { header: 1, defval: '' });
};

describe('an edited export', () => {
  const validate = (pack, content, fields = UPDATE, kind = 'queries') =>
    service.ok('POST', `${pack.path}/${kind}:validate-import`, upload(content, fields));
  const commit = (pack, { batch_id }, kind = 'queries') =>
    service.call('POST', `${pack.path}/${kind}:import`, { batch_id });
  const patch = ({ source_id }, changes) => service.ok('PATCH', `/queries/${source_id}`, changes);

  it('shows a diff, then edits through the draft and reschedules at once', async () => {
    const pack = await publishedPackage(service, { queries: ['dunks', 'threes', 'blocks', 'steals'] });
    const [header, dunks, threes, blocks, steals] = rowsOf(await download(`${pack.path}/queries:export?language=zh`));
    const set = (row, column, value) => (row[header.indexOf(column)] = value);
    set(dunks, '一级类目', '运动');
    set(dunks, '优先级', '高');
    set(threes, 'Query 原文', 'three pointers');
    set(threes, '调度周期', 3);
    set(blocks, '调度周期', -1);
    const file = workbook({ List: [header, dunks, threes, blocks, steals, ...cells(`assists,${REST}`)] });

    expect(await validate(pack, file, {})).toMatchObject({
      update_rows: 0,
      add_rows: 2,
      duplicate_rows: 2,
      updates: [],
    });
    const checked = await validate(pack, file);
    const counts = { valid_rows: 4, add_rows: 1, update_rows: 2, delete_rows: 1, duplicate_rows: 1 };
    expect(checked).toMatchObject(counts);
    expect(checked.updates[0]).toEqual({
      row_number: 2,
      source_id: pack.sources[0].source_id,
      name: 'dunks',
      platform: 'youtube',
      changes: [
        { field: 'priority', before: 'normal', after: 'high' },
        { field: 'category_l1', before: '体育', after: '运动' },
      ],
    });
    const diff = rowsOf(await download(`/imports/${checked.batch_id}/changes:export`));
    expect(diff.map((line) => [line[0], line[1], ...line.slice(-3)].join())).toEqual([
      'row_number,action,field,before,after',
      '2,update,priority,normal,high',
      '2,update,category_l1,体育,运动',
      '3,update,query_text,threes,three pointers',
      '3,update,schedule_period,7,3',
      '4,delete,,,',
      '6,add,,,',
    ]);

    expect((await commit(pack, checked)).body).toMatchObject(counts);
    expect(await queriesOf(pack)).toMatchObject([
      { priority: 'high', category_l1: '体育', draft_changes: { category_l1: '运动' } },
      { query_text: 'threes', schedule_period: 3, draft_changes: { query_text: 'three pointers' } },
      { query_text: 'steals', draft_changes: null },
      { query_text: 'assists', status: 'draft' },
    ]);
    // The export shows what is in force, and must not withdraw the pending edits.
    expect(await validate(pack, await download(`${pack.path}/queries:export`))).toMatchObject({
      valid_rows: 0,
      error_rows: 0,
    });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    const published = await queriesOf(pack);
    expect(published[0]).toMatchObject({ source_id: pack.sources[0].source_id, category_l1: '运动' });
    expect(published.at(-1)).toMatchObject({
      query_text: 'three pointers',
      replaces_source_id: pack.sources[1].source_id,
    });
  });

  it('changes nothing after a spreadsheet has reinterpreted its cells', async () => {
    const texts = ['007', '3-1', 'true', '12345678901234567890', '=sum', '1.10', ' padded '];
    const pack = await publishedPackage(service, { queries: texts });
    const exported = await download(`${pack.path}/queries:export?format=csv`);
    const book = XLSX.read(exported.toString().slice(1), { type: 'string', cellDates: true });
    expect(book.Sheets.Sheet1.A2.v).toBe(7);
    const asCsv = ['7', '1-Mar', 'TRUE', '1.23457E+19', "'=sum", '1.1', 'padded'].map(
      (text, index) => `${text},${REST},${pack.sources[index].source_id}`,
    );
    for (const file of [
      exported,
      XLSX.write(book, { type: 'buffer' }),
      linesOf(`${QUERY_HEADER},source_id`, ...asCsv),
    ]) {
      expect(await validate(pack, file)).toMatchObject({ duplicate_rows: texts.length, updates: [], errors: [] });
    }
  });

  it('leaves alone the fields that have no column, and finds a source by its text too', async () => {
    const accounts = [{ url: 'https://www.tiktok.com/@nba', platform: 'tiktok', priority: 'low' }];
    const pack = await publishedPackage(service, { queries: [{ text: 'Dunks', priority: 'high' }], accounts });
    await importFile(service, pack, 'queries', linesOf(QUERY_HEADER, `drafted,${REST}`));
    await commit(
      pack,
      await validate(pack, linesOf('query,platform,category_l3', 'DUNKS,youtube,街球', 'drafted,youtube,街球')),
    );
    expect(await queriesOf(pack)).toMatchObject([
      { query_text: 'Dunks', priority: 'high', draft_changes: { category_l3: '街球' } },
      { status: 'draft', category_l3: '街球', draft_changes: null },
    ]);
    const renamed = linesOf('account_id,account_name,priority', `${pack.sources[1].source_id},NBA,`);
    await commit(pack, await validate(pack, renamed, UPDATE, 'accounts'), 'accounts');
    const [account] = await service.list(`${pack.path}/accounts`);
    expect([account.priority, account.draft_changes]).toEqual(['low', { account_name: 'NBA' }]);
    const unusable = upload(linesOf('query,platform', 'new,youtube'), UPDATE);
    expect(refusal(await service.call('POST', `${pack.path}/queries:validate-import`, unusable))).toBe(
      '400 MALFORMED_FILE',
    );
  });

  it('refuses what the page would refuse, and lets two sources swap their texts', async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b', 'c', 'd'] });
    const [a, b, c, d] = pack.sources.map((source) => source.source_id);
    const edit = (...lines) => validate(pack, linesOf('source_id,query_text', ...lines));
    expect(placesOf(await edit(`${a},B`, `${c},e`, `${c},f`, `${d},`, 'qry_0,g'))).toEqual([
      '2 query_text DUPLICATE_SOURCE',
      '4 source_id REPEATED_SOURCE',
      '5 query_text REQUIRED',
      '6 source_id UNKNOWN_SOURCE',
    ]);
    await commit(pack, await edit(`${a},b`, `${b},a`));
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    expect((await queriesOf(pack)).slice(2)).toMatchObject([
      { query_text: 'b', replaces_source_id: a },
      { query_text: 'a', replaces_source_id: b },
    ]);
  });

  it("never overwrites an edit that its diff did not show, and keeps other fields' edits", async () => {
    const pack = await publishedPackage(service, { queries: ['a', 'b'] });
    const [a, b] = pack.sources;
    const file = linesOf('source_id,category_l1,schedule_period', `${a.source_id},X,3`, `${b.source_id},X,3`);
    const stale = await validate(pack, file);
    await patch(b, { category_l1: 'Theirs' });
    const refused = await commit(pack, stale);
    expect([refusal(refused), refused.body.error.details]).toEqual([
      '409 IMPORT_OUTDATED',
      { row_number: 3, code: 'SOURCE_CHANGED' },
    ]);
    expect((await queriesOf(pack))[0]).toMatchObject({ draft_changes: null, schedule_period: 7 });

    const fresh = await validate(pack, file);
    await patch(a, { category_l2: 'Theirs', schedule_period: 14 });
    expect((await commit(pack, fresh)).body.update_rows).toBe(2);
    expect((await queriesOf(pack))[0]).toMatchObject({
      schedule_period: 3,
      draft_changes: { category_l1: 'X', category_l2: 'Theirs' },
    });
  });
});

describe('a workbook for many packages', () => {
  const CREATE = { create_packages: 'true' };
  const HEADER = `package,package_owner,package_description,${QUERY_HEADER}`;
  const ACCOUNTS = '策略包,账号 URL,账号名称,平台,调度周期,一级类目,二级类目,三级运动';
  const validate = (content, fields) => service.ok('POST', '/imports:validate', upload(content, fields));
  const commit = ({ batch_id }, idempotency_key) =>
    service.call('POST', '/imports:commit', { batch_id, idempotency_key });
  const named = (name) => service.list(`/strategy-packages?keyword=${name}`);

  it('imports Queries and accounts, creates packages, and does so once', async () => {
    const pack = await publishedPackage(service, { name: 'Hoops', queries: ['dunks'] });
    const file = workbook({
      Notes: [['Fill in the next two sheets']],
      Queries: cells(
        HEADER,
        `Golf,,,putts,${REST}`,
        `hoops,,,dunks,youtube,high,7,体育,球类,篮球`,
        `Golf,Ops,Swings,dunks,${REST}`,
      ),
      Accounts: cells(
        'A title',
        ACCOUNTS,
        'Golf,tiktok.com/@pga,PGA,tiktok,7,a,b,c',
        `${pack.id},tiktok.com/@nba,NBA,tiktok,7,a,b,c`,
      ),
    });
    const fields = { ...CREATE, ...UPDATE, idempotency_key: 'once' };
    const checked = await validate(file, fields);
    expect(checked).toMatchObject({ total_rows: 5, add_rows: 4, update_rows: 1, sheets: ['Queries', 'Accounts'] });
    expect(checked.packages).toMatchObject([
      { package_id: null, name: 'Golf', is_new: true, add_rows: 3, query_rows: 2, account_rows: 1, draft_rows: 3 },
      { package_id: pack.id, name: 'Hoops', is_new: false, add_rows: 1, update_rows: 1, draft_rows: 1 },
    ]);
    expect(checked.additions.at(-1)).toMatchObject({
      sheet: 'Accounts',
      row_number: 4,
      package_name: 'Hoops',
      name: 'NBA',
    });
    expect(await named('Golf')).toEqual([]);

    const [first, second] = await Promise.all([commit(checked, 'once'), commit(checked)]);
    expect([first.status, second.body]).toEqual([200, first.body]);
    expect((await commit(await validate(file, fields), 'once')).body).toEqual(first.body);
    expect(await named('Golf')).toMatchObject([
      {
        package_id: first.body.packages[0].package_id,
        status: 'draft',
        owner: 'Ops',
        description: 'Swings',
        query_count: 2,
        account_count: 1,
      },
    ]);
    expect(await queriesOf(pack)).toMatchObject([{ priority: 'high' }]);
    expect((await service.list(`${pack.path}/imports`)).slice(0, 2)).toMatchObject([
      { batch_id: checked.batch_id, source_type: 'query', total_rows: 1, update_rows: 1 },
      { batch_id: checked.batch_id, source_type: 'account', total_rows: 1, update_rows: 0 },
    ]);
    expect(await validate(file, { ...CREATE, ...UPDATE })).toMatchObject({ duplicate_rows: 5 });
  });

  it('names the sheet and row of each error, and offers the rows as one list to fix', async () => {
    await Promise.all([draftPackage(service, 'Twin'), draftPackage(service, 'Twin')]);
    const file = workbook({
      A: cells(HEADER, `Twin,,,a,${REST}`, `Ski,Ops,,b,${REST}`, `Ski,Other,,c,${REST}`, `,,,d,${REST}`),
      B: cells(ACCOUNTS, 'Ski,example.com,X,tiktok,7,a,b,c'),
    });
    const checked = await validate(file, CREATE);
    expect(placesOf(checked)).toEqual([
      'A 2 package AMBIGUOUS_PACKAGE',
      'A 3 package_description REQUIRED',
      'A 4 package_owner CONFLICTING_ROWS',
      'A 5 package REQUIRED',
      'B 2 account_url NOT_A_PLATFORM_URL',
    ]);
    expect(checked.errors[0].reason).toContain('Several packages have this name');
    expect(refusal(await commit(checked))).toBe('409 IMPORT_HAS_ERRORS');
    expect(placesOf(await validate(file))[1]).toBe('A 3 package UNKNOWN_PACKAGE');

    const [header, ...rows] = rowsOf(await download(`/imports/${checked.batch_id}/errors:export?rows=all`));
    expect(rows.at(-1).slice(-3, -1)).toEqual(['B', 2]);
    rows[1][2] = 'Slopes';
    rows[4][header.indexOf('账号 URL')] = 'tiktok.com/@fis';
    const fixed = await validate(workbook({ List: [header, rows[1], rows[4]] }), CREATE);
    expect(fixed.packages).toMatchObject([{ name: 'Ski', add_rows: 2, query_rows: 1, account_rows: 1 }]);

    const lacking = upload(workbook({ A: cells(HEADER, `Twin,,,a,${REST}`), B: cells(QUERY_HEADER, `a,${REST}`) }));
    const { body } = await service.call('POST', '/imports:validate', lacking);
    expect(body.error.details).toMatchObject([{ code: 'MISSING_COLUMNS', sheet: 'B', field: 'package' }]);
  });

  it('imports into no package if one of them cannot take its rows', async () => {
    const pack = await draftPackage(service);
    const checked = await validate(
      linesOf(HEADER, `${pack.id},,,a,${REST}`, `Judo,Ops,Throws,b,${REST}`, `Sumo,Ops,Bouts,c,${REST}`),
      CREATE,
    );
    await draftPackage(service, 'Sumo');
    expect(refusal(await commit(checked))).toBe('409 IMPORT_OUTDATED');
    expect([await queriesOf(pack), await named('Judo')]).toEqual([[], []]);
  });

  it('finds a package by the name in its draft', async () => {
    const pack = await publishedPackage(service, { name: 'Rowing', queries: ['oars'] });
    await service.ok('PATCH', pack.path, { name: 'Sculling' });
    const checked = await validate(linesOf(HEADER, `sculling,Ops,Boats,a,${REST}`), CREATE);
    expect(checked.packages).toMatchObject([{ package_id: pack.id, is_new: false }]);
  });

  it('names the package that was completed after the check', async () => {
    const pack = await publishedPackage(service, { name: 'Darts', queries: ['bull'] });
    const checked = await validate(linesOf(HEADER, `Darts,,,a,${REST}`));
    const text = "UPDATE strategy_package SET status = 'completed' WHERE package_id = $1";
    await service.context.db.query({ text, values: [pack.id] });
    expect((await commit(checked)).body.error).toMatchObject({
      code: 'PACKAGE_COMPLETED',
      details: { package_id: pack.id, package_name: 'Darts' },
    });
  });

  it('takes its own template, and a file too large for one transaction', async () => {
    const [header] = rowsOf(await download('/import-templates/packages?language=zh'));
    const rows = Array.from({ length: 600 }, (_, n) => `Club${n % 3},Ops,Many,q${n},,,${REST}`);
    const checked = await validate(linesOf(header.join(), ...rows), CREATE);
    const [first, second] = await Promise.all([commit(checked), commit(checked)]);
    expect([first.status, second.body]).toEqual([200, first.body]);
    expect((await named('Club')).map((pack) => pack.query_count)).toEqual([200, 200, 200]);
    const listed = await service.list(`/imports/${checked.batch_id}/rows`);
    expect(listed.map((row) => `${row.row_number} ${row.package_name}`)).toEqual(
      rows.map((_, n) => `${n + 2} Club${n % 3}`),
    );
  });
});
