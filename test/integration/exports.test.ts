import { read, utils, write } from '@e965/xlsx';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { describe, expect, it } from 'vitest';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER, upload } from '../support/packages.ts';
import { candidates, report, send } from '../support/reports.ts';
import { useService } from '../support/service.ts';

const service = useService();
const TEXTS = ['=1+1', '@handle', '-1', '+86', "''quoted", 'a "b", c; d', '扣篮 🏀', '007', 'a_x0041_b'];

const sheetOf = (bytes) => read(bytes).Sheets.Sheet1;
const FORMATS = {
  csv: { read: (bytes) => parse(bytes, { bom: true }), write: (rows) => stringify(rows) },
  xlsx: {
    read: (bytes) => utils.sheet_to_json(sheetOf(bytes), { header: 1, defval: '' }),
    write: (rows) => write(utils.book_new(utils.aoa_to_sheet(rows)), { type: 'buffer', bookType: 'xlsx' }),
  },
};
const download = async (path) => (await service.call('GET', path)).bytes;
const validate = (pack, content, kind = 'queries') =>
  service.ok('POST', `${pack.path}/${kind}:validate-import`, upload(content));

async function awkwardPackage() {
  const pack = await draftPackage(service, `篮球/"集锦" ${crypto.randomUUID()}`);
  const rows = TEXTS.map((text) => [text, 'youtube', 'normal', 7, '=a', 'b', 'c']);
  await importFile(service, pack, 'queries', FORMATS.xlsx.write([QUERY_HEADER.split(','), ...rows]));
  return pack;
}

describe.each(['csv', 'xlsx'])('as %s', (format) => {
  const { read: rowsOf, write: fileOf } = FORMATS[format];

  it('an export has source ids and 7-day figures', async () => {
    const pack = await publishedPackage(service, {
      queries: ['dunks'],
      accounts: [{ url: 'https://www.youtube.com/@some_q7' }],
    });
    const now = service.clock.now();
    await send(
      service,
      report(pack.sources[0], now, { candidates: [...candidates(0, 3, 4, now), ...candidates(9, 1, 0, now)] }),
    );
    const [header, row] = rowsOf(await download(`${pack.path}/queries:export?format=${format}`));
    expect(Object.fromEntries(header.map((name, column) => [name, String(row[column])]))).toMatchObject({
      query_text: 'dunks',
      source_id: pack.sources[0].source_id,
      candidate_count_7d: '4',
      ingested_count_7d: '3',
      ingest_rate_7d: '0.75',
      // A workbook's date is a count of days.
      next_run_at: expect.stringMatching(format === 'csv' ? /\+08:00$/ : /^46\d{3}(\.\d+)?$/),
    });
    const accounts = await download(`${pack.path}/accounts:export?format=${format}`);
    expect(await validate(pack, accounts, 'accounts')).toMatchObject({ total_rows: 1, duplicate_rows: 1 });
  });

  it('an export holds no formula and imports again as all duplicates', async () => {
    const pack = await awkwardPackage();
    const { bytes, headers } = await service.call('GET', `${pack.path}/queries:export?format=${format}`);
    expect(headers.get('content-disposition')).toContain(encodeURIComponent('篮球__集锦_'));
    if (format === 'csv')
      expect(
        rowsOf(bytes)
          .flat()
          .filter((cell) => /^[=+\-@]/.test(cell)),
      ).toEqual([]);
    else expect(Object.values(sheetOf(bytes)).filter((cell) => cell.f)).toEqual([]);
    expect(await validate(pack, bytes)).toMatchObject({ total_rows: TEXTS.length, duplicate_rows: TEXTS.length });
  });

  it('an export deletes the rows whose period was set to -1', async () => {
    const pack = await publishedPackage(service, { queries: ['goes', 'stays'] });
    const rows = rowsOf(await download(`${pack.path}/queries:export?format=${format}`));
    rows.find((row) => row[0] === 'goes')[rows[0].indexOf('schedule_period')] = -1;
    expect(await importFile(service, pack, 'queries', fileOf(rows))).toMatchObject({
      valid_rows: 1,
      duplicate_rows: 1,
    });
    expect((await service.list(`${pack.path}/queries`)).map((row) => row.query_text)).toEqual(['stays']);
  });

  it('error rows can be fixed and uploaded again', async () => {
    const pack = await draftPackage(service);
    const { batch_id } = await validate(pack, `${QUERY_HEADER}\nfine,youtube,,7,a,b,c\n@bad,vimeo,,7,a,b,c`);
    const rows = rowsOf(await download(`/imports/${batch_id}/errors:export?format=${format}`));
    expect(rows).toHaveLength(2);
    expect(rows[1].slice(-2).map(String)).toEqual(['3', expect.stringMatching(/^platform: /)]);
    rows[1][1] = 'tiktok';
    await importFile(service, pack, 'queries', fileOf(rows));
    expect(await service.list(`${pack.path}/queries`)).toMatchObject([{ query_text: '@bad', platform: 'tiktok' }]);
  });

  it('the whole list comes with its errors in Chinese, and imports whole once they are fixed', async () => {
    const pack = await draftPackage(service);
    const header = ['搜索词', '平台', '调度周期', '一级类目', '二级类目', '三级类目', '备注'];
    const good = ['扣篮', 'YouTube', '7天', 'a', 'b', 'c', '留着'];
    const rows = [good, ['', 'vimeo', '7', 'a', 'b', 'c', ''], good.with(0, '=盖帽')];
    const { batch_id, errors } = await validate(pack, fileOf([header, ...rows]));
    expect(errors).toMatchObject([
      { field: 'platform', column: '平台' },
      { field: 'query_text', column: '搜索词' },
    ]);

    const marked = rowsOf(await download(`/imports/${batch_id}/errors:export?format=${format}&rows=all&language=zh`));
    expect(marked.slice(0, 3).map((row) => row.map(String))).toEqual([
      [...header, '原行号', '错误原因'],
      [...good, '2', ''],
      [...rows[1], '3', '平台：应为 youtube、tiktok 或 instagram；搜索词：必填，不能为空'],
    ]);
    marked[2].splice(0, 2, '三分', 'tiktok');
    await importFile(service, pack, 'queries', fileOf(marked));
    expect((await service.list(`${pack.path}/queries`)).map((row) => row.query_text)).toEqual([
      '扣篮',
      '三分',
      '=盖帽',
    ]);
  });

  it('a Chinese export imports again, here as duplicates and elsewhere as it was', async () => {
    const pack = await publishedPackage(service, { queries: [{ text: 'dunks', priority: 'high' }] });
    const bytes = await download(`${pack.path}/queries:export?format=${format}&language=zh`);
    const rows = rowsOf(bytes);
    expect(rows[0].join().replace(/Query|ID/g, '')).not.toMatch(/[a-z]/i);
    expect(rows[1]).toEqual(expect.arrayContaining(['高', '直接导入', '待执行']));
    expect(await validate(pack, bytes)).toMatchObject({ total_rows: 1, duplicate_rows: 1 });

    const other = await draftPackage(service);
    await importFile(service, other, 'queries', bytes);
    expect(await service.list(`${other.path}/queries`)).toMatchObject([{ query_text: 'dunks', priority: 'high' }]);
    rows[1][rows[0].indexOf('调度周期')] = -1;
    expect(await validate(pack, fileOf(rows))).toMatchObject({ delete_rows: 1 });
  });

  it.each(['en', 'zh'])('a template in %s imports once it is filled in', async (language) => {
    const pack = await draftPackage(service);
    const fill = async (kind, row) => {
      const [header] = rowsOf(await download(`/import-templates/${kind}?format=${format}&language=${language}`));
      return importFile(service, pack, kind, fileOf([header, [...row, 'tiktok', '高', 7, 'a', 'b', 'c']]));
    };
    expect(await fill('queries', ['dunks'])).toMatchObject({ valid_rows: 1 });
    expect(await fill('accounts', ['tiktok.com/@some_q7', 'Some'])).toMatchObject({ valid_rows: 1 });
  });
});
