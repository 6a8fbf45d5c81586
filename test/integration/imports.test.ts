import { createHash } from 'node:crypto';
import * as XLSX from '@e965/xlsx';
import { zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { sql } from '../../infra/postgres/sql.ts';
import {
  ACCOUNT_HEADER,
  draftPackage,
  importFile,
  publishedPackage,
  QUERY_HEADER,
  upload,
} from '../support/packages.ts';
import { useService } from '../support/service.ts';
import { withSheetXml, workbook } from '../support/workbooks.ts';

const service = useService();
const HEADER = QUERY_HEADER.split(',');
const row = (text) => [text, 'youtube', 'high', 7, '体育', '球类', '篮球'];
const list = (...texts) => [HEADER, ...texts.map(row)];
const csv = (rows) => rows.map((cells) => cells.join(',')).join('\r\n');
const validate = (pack, content, fields, kind = 'queries') =>
  service.call('POST', `${pack.path}/${kind}:validate-import`, upload(content, fields, 'list.xls'));
const refusalOf = async (content) => {
  const { status, body } = await validate(await draftPackage(service), content);
  return `${status} ${body.error?.code}`;
};
async function imported(content, kind = 'queries') {
  const pack = await draftPackage(service);
  await importFile(service, pack, kind, content);
  return service.list(`${pack.path}/${kind}`);
}
const textsOf = async (content) => (await imported(content)).map((query) => query.query_text);
const placesOf = ({ body }) => body.errors.map((error) => `${error.row_number} ${error.field} ${error.code}`);

describe.each(['csv', 'xlsx', 'biff8', 'xlml', 'html'])('a list saved as %s', (format) => {
  const save = (rows) => (format === 'csv' ? csv(rows) : workbook({ List: rows }, format));

  it('imports Queries into their package', async () => {
    const pack = await draftPackage(service);
    const result = await importFile(
      service,
      pack,
      'queries',
      save([['标题'], [], ...list('扣篮 & dunks', 2024, 2024)]),
    );
    expect(result).toMatchObject({ total_rows: 3, valid_rows: 2, duplicate_rows: 1, error_rows: 0 });
    const settings = { package_id: pack.id, platform: 'youtube', priority: 'high', schedule_period: 7 };
    expect(await service.list(`${pack.path}/queries`)).toMatchObject([
      { ...settings, query_text: '扣篮 & dunks', category_l3: '篮球' },
      { ...settings, query_text: '2024' },
    ]);
  });

  it('imports accounts', async () => {
    const rows = [
      ACCOUNT_HEADER.split(','),
      ['https://www.tiktok.com/@nba', 'NBA', 'TikTok', '低', '3天', 'a', 'b', 'c'],
    ];
    expect(await imported(save(rows), 'accounts')).toMatchObject([
      { account_url: 'https://www.tiktok.com/@nba', platform: 'tiktok', priority: 'low', schedule_period: 3 },
    ]);
  });

  it('refuses a row of another package, at the row that a spreadsheet shows', async () => {
    const reply = await validate(
      await draftPackage(service),
      save([['package', ...HEADER], [], ['Golf', ...row('a')]]),
    );
    expect(placesOf(reply)).toEqual(['3 package OTHER_PACKAGE']);
  });
});

describe('cells', () => {
  it('reads rich text, formula results and numbers as they show', async () => {
    const cells = [{ t: 's', f: 'UPPER("x")', v: 'X' }, { t: 'n', v: 7, z: '000' }, 123456789012345, 0.1 + 0.2, "'=a"];
    const rich = '<c r="A2" t="inlineStr"><is><r><t>扣</t></r><r><rPr><b/></rPr><t>篮</t></r></is></c>';
    const file = withSheetXml(workbook({ List: list('-', ...cells) }), (xml) => xml.replace(/<c r="A2".*?<\/c>/, rich));
    expect(await textsOf(file)).toEqual(['扣篮', 'X', '007', '123456789012345', '0.3', "'=a"]);
  });

  it("undoes an export's formula guard in CSV", async () => {
    expect(await textsOf(csv(list("'=a", "'@b", "''c", "'90s")))).toEqual(['=a', '@b', "'c", "'90s"]);
  });

  it('says why a cell cannot be trusted, only in columns that it reads', async () => {
    const date = { t: 'n', v: 46082, z: 'm-d' };
    const rows = [...list(date, 7.2e18, { t: 'e', v: 0x2a }, { t: 'n', f: 'B1' }), [...row('fine'), date]];
    expect(placesOf(await validate(await draftPackage(service), workbook({ List: rows })))).toEqual([
      '2 query_text DATE_CELL',
      '3 query_text ROUNDED_NUMBER',
      '4 query_text FORMULA_ERROR',
      '5 query_text FORMULA_NOT_CALCULATED',
    ]);
  });

  it.each(['xlsx', 'biff8'])('spreads merged cells and follows links in %s', async (format) => {
    const link = (v, handle) => ({ t: 's', v, l: { Target: `https://www.tiktok.com/@${handle}` } });
    const rows = [
      ACCOUNT_HEADER.split(','),
      [link('Home page', 'nba'), 'NBA', 'tiktok', '', 7, '体育', 'b', 'c'],
      [link('tiktok.com/@new', 'old'), 'New', 'tiktok', '', 7, null, 'b', 'c'],
    ];
    const merge = (book) => (book.Sheets.List['!merges'] = [XLSX.utils.decode_range('F2:F9')]);
    expect(await imported(workbook({ List: rows }, format, merge), 'accounts')).toMatchObject([
      { account_url: 'https://www.tiktok.com/@nba', category_l1: '体育' },
      { account_url: 'tiktok.com/@new', category_l1: '体育' },
    ]);
  });
});

describe('how a file was read', () => {
  it('names the encoding, previews the first rows, and takes another encoding', async () => {
    const pack = await draftPackage(service);
    const texts = ['축구 골 모음', 'b', 'c', 'd', 'e', 'f'];
    const file = iconv.encode(csv([HEADER, ...texts.map((text) => [text, 'youtube', '', 7, 'x', 'y', 'z'])]), 'euc-kr');
    const guessed = (await validate(pack, file, { idempotency_key: 'k' })).body;
    expect(guessed.preview[0].query_text).toBe(iconv.decode(iconv.encode(texts[0], 'euc-kr'), guessed.encoding));
    expect((await validate(pack, file, { idempotency_key: 'k', encoding: 'euc-kr' })).status).toBe(409);

    const { body } = await validate(pack, file, { encoding: 'EUC-KR' });
    expect(body).toMatchObject({ encoding: 'euc-kr', add_rows: 6, update_rows: 0, delete_rows: 0 });
    expect(body.preview.map((row) => row.query_text)).toEqual(texts.slice(0, 5));
    expect(Object.keys(body.preview[0])).toEqual(HEADER);
    await service.ok('POST', `${pack.path}/queries:import`, { batch_id: body.batch_id });
    expect((await service.list(`${pack.path}/queries`))[0].query_text).toBe(texts[0]);
  });

  it.each(['klingon', 'constructor', '__proto__'])('refuses the encoding %s', async (encoding) => {
    const { status, body } = await validate(await draftPackage(service), csv(list('a')), { encoding });
    expect([status, body.error.message]).toEqual([400, expect.stringMatching(/^encoding: /)]);
  });

  it.each(['xlsx', 'xlml'])('imports and counts the hidden rows of %s', async (format) => {
    const hide = (book) => (book.Sheets.List['!rows'] = [{}, {}, { hidden: true }, { hidden: true }]);
    const { body } = await validate(await draftPackage(service), workbook({ List: list('a', 'b', 'c') }, format, hide));
    expect(body).toMatchObject({ add_rows: 3, hidden_rows: 2, encoding: format === 'xlsx' ? null : 'utf-8' });
  });

  it('stores the link of a shared account, and refuses two in a cell', async () => {
    const accounts = (url) => csv([ACCOUNT_HEADER.split(','), [url, 'Some', 'tiktok', '', 7, 'a', 'b', 'c']]);
    const link = 'https://www.tiktok.com/@some_q7?_t=2';
    expect(await imported(accounts(`关注我 ${link} 一起看`), 'accounts')).toMatchObject([{ account_url: link }]);
    const fields = {
      account_name: 'Some',
      platform: 'tiktok',
      schedule_period: 7,
      category_l1: 'a',
      category_l2: 'b',
      category_l3: 'c',
    };
    const type = async (account_url) =>
      service.call('POST', `${(await draftPackage(service)).path}/accounts`, { ...fields, account_url });
    expect((await type(`关注我 ${link}`)).body.account_url).toBe(link);
    expect((await type(`${link} ${link}`)).status).toBe(400);
    const reply = await validate(await draftPackage(service), accounts(`"${link}\n${link}"`), {}, 'accounts');
    expect(placesOf(reply)).toEqual(['2 account_url NOT_ONE_ADDRESS']);
  });
});

describe('rows with period -1', () => {
  const changing = (deleted, ...added) =>
    csv([
      ['source_id', ...HEADER],
      ...deleted.map((source) => [source.source_id, '', '', '', -1]),
      ...added.map((text) => ['', ...row(text)]),
    ]);

  it('are counted and named apart from those that add', async () => {
    const pack = await publishedPackage(service, { queries: ['goes', 'stays'] });
    const { body } = await validate(pack, changing([pack.sources[0], pack.sources[0]], 'new', 'stays', 'newer'));
    const counts = { valid_rows: 3, add_rows: 2, update_rows: 0, delete_rows: 1, duplicate_rows: 2 };
    expect(body).toMatchObject({
      ...counts,
      additions: [{ row_number: 4, name: 'new' }, { name: 'newer' }],
      deletions: [{ row_number: 2, platform: 'youtube', name: 'goes' }],
      completion: null,
    });
    expect(await service.ok('POST', `${pack.path}/queries:import`, { batch_id: body.batch_id })).toMatchObject(counts);
    expect((await service.list(`/imports/${body.batch_id}/rows`))[0]).toMatchObject({
      action: 'delete',
      subject: 'goes',
    });
    expect((await service.list(`${pack.path}/imports`))[0]).toMatchObject({ valid_rows: 3, delete_rows: 1 });
  });

  it('say when they would complete the package', async () => {
    const pack = await publishedPackage(service, { queries: ['weekly', { text: 'once', period: 0 }] });
    expect((await validate(pack, changing([pack.sources[0]]))).body.completion).toBe('after_last_runs');
    expect((await validate(pack, changing([pack.sources[0]], 'new'))).body.completion).toBeNull();
  });

  it('are counted in a batch that was stored without their count', async () => {
    const pack = await publishedPackage(service, { queries: ['goes', 'stays'] });
    const again = () => validate(pack, changing([pack.sources[0]], 'new'), { idempotency_key: 'k' });
    await service.context.db.query(
      sql`UPDATE import_batch SET validated_counts = validated_counts - 'delete_rows', reading = NULL WHERE batch_id = ${(await again()).body.batch_id}`,
    );
    expect((await again()).body).toMatchObject({ add_rows: 1, delete_rows: 1, preview: [] });
  });
});

describe('sheets', () => {
  it('takes the one visible sheet that holds a list', async () => {
    const hide = (book) => XLSX.utils.book_set_sheet_visibility(book, 'Old', 1);
    expect(await textsOf(workbook({ Notes: [['Read me']], Old: list('a'), New: list('b') }, 'xlsx', hide))).toEqual([
      'b',
    ]);
  });

  it('asks which of two lists is meant', async () => {
    const pack = await draftPackage(service);
    const file = workbook({ One: list('a'), Two: list('b', 'c') });
    expect((await validate(pack, file)).body.error).toMatchObject({ details: { sheets: ['One', 'Two'] } });
    expect((await validate(pack, file, { sheet: 'Two', idempotency_key: 'k' })).body.valid_rows).toBe(2);
    expect((await validate(pack, file, { sheet: 'One', idempotency_key: 'k' })).status).toBe(409);
    expect((await validate(pack, file, { sheet: 'Three' })).body.error.code).toBe('SHEET_NOT_FOUND');
  });
});

describe('refusals', () => {
  const good = workbook({ List: list('a') });

  it('names other, damaged and encrypted files', async () => {
    const encrypted = XLSX.CFB.utils.cfb_new();
    XLSX.CFB.utils.cfb_add(encrypted, 'EncryptedPackage', Buffer.alloc(64));
    expect(await refusalOf(XLSX.CFB.write(encrypted, { type: 'buffer' }))).toBe('400 ENCRYPTED_FILE');
    expect(await refusalOf('%PDF-1.7')).toBe('415 UNSUPPORTED_FILE');
    expect(await refusalOf(zipSync({ 'word/document.xml': new Uint8Array(9) }))).toBe('415 UNSUPPORTED_FILE');
    expect(await refusalOf(good.subarray(0, -200))).toBe('400 DAMAGED_FILE');
    expect(await refusalOf(workbook({ List: list('a') }, 'biff8').subarray(0, 700))).toBe('400 DAMAGED_FILE');
  });

  it('refuses one row too many', async () => {
    const rows = '<row><c><v>1</v></c></row>'.repeat(200_000);
    expect(await refusalOf(withSheetXml(good, (xml) => xml.replace('</sheetData>', `${rows}$&`)))).toBe(
      '413 TOO_MANY_ROWS',
    );
    expect(await refusalOf(`${QUERY_HEADER}\n${'a,,,,,,\n'.repeat(200_001)}`)).toBe('413 TOO_MANY_ROWS');
  });

  it('measures what a workbook unpacks to, whatever it declares', async () => {
    const file = Buffer.from(zipSync({ 'xl/sharedStrings.xml': new Uint8Array(257 * 1024 ** 2) }, { level: 1 }));
    file.writeUInt32LE(100, 22);
    file.writeUInt32LE(100, file.lastIndexOf('PK\x01\x02') + 24);
    expect(await refusalOf(file)).toBe('413 WORKBOOK_TOO_LARGE');
  });
});

describe('batches', () => {
  it('keeps what each row did, and lists the batch', async () => {
    const pack = await draftPackage(service);
    await importFile(service, pack, 'queries', csv(list('old')));
    const content = csv(list('OLD', 'new', 'NEW'));
    const { batch_id } = (await validate(pack, content)).body;
    await service.ok('POST', `${pack.path}/queries:import`, { batch_id, idempotency_key: 'k' });
    await validate(pack, csv(list('')));

    const [old, added] = (await service.list(`${pack.path}/queries`)).map((query) => query.source_id);
    expect(await service.list(`/imports/${batch_id}/rows?page_size=2`)).toMatchObject([
      { row_number: 2, outcome: 'duplicate', source_id: old, subject: 'OLD' },
      { row_number: 3, outcome: 'valid', source_id: added, idempotency_key: 'k:3' },
      { row_number: 4, outcome: 'duplicate', source_id: added, duplicate_of_row: 3 },
    ]);
    expect(await service.list(`/imports/${batch_id}/rows?outcome=valid`)).toHaveLength(1);
    const file_sha256 = createHash('sha256').update(content).digest('hex');
    expect(await service.list(`${pack.path}/imports?page_size=1`)).toMatchObject([
      { status: 'has_errors', error_rows: 1 },
      { status: 'committed', batch_id, file_sha256, file_name: 'list.xls', valid_rows: 1, duplicate_rows: 2 },
      { status: 'committed' },
    ]);
  });

  it('checks several files at once', async () => {
    const pack = await draftPackage(service);
    const replies = await Promise.all(
      [1, 2, 3, 4, 5].map(() => validate(pack, csv(list('a')), { idempotency_key: 'k' })),
    );
    expect(replies.map(({ body }) => body)).toEqual(Array(5).fill(replies[0].body));
    expect(await service.list(`${pack.path}/imports`)).toHaveLength(1);
  });

  it('purges a batch that was not committed within a week', async () => {
    const pack = await draftPackage(service);
    const kept = await importFile(service, pack, 'queries', csv(list('a')));
    const stale = (await validate(pack, csv(list('')), { idempotency_key: 'k' })).body;
    service.clock.advance(7 * 24 * 3600 * 1000 + 1);
    expect((await validate(pack, csv(list('b')), { idempotency_key: 'k' })).status).toBe(200);
    expect((await service.call('GET', `/imports/${stale.batch_id}/rows`)).status).toBe(404);
    expect(await service.list(`/imports/${kept.batch_id}/rows`)).toHaveLength(1);
  });
});
