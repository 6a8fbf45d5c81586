import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCsvGrid } from '../../src/catalog/imports/csv-grid.ts';
import { parseRows } from '../../src/catalog/imports/parse-rows.ts';
import { AppError } from '../../src/core/errors.ts';
import { decodeText } from '../../src/storage/decode-text.ts';

const HEADER = 'query_text,platform,schedule_period,category_l1,category_l2,category_l3';
const REST = 'youtube,7,a,b,c';
const TARGET = { source_type: 'query', package_id: 'pkg_1', package_name: 'Hoops', is_name_shared: false };

const read = (content, target = {}) =>
  parseRows(readCsvGrid(decodeText(Buffer.from(content))), { ...TARGET, ...target });
const textsOf = (content) => read(content).changes.map((row) => [row.row_number, row.change.source.query_text]);
const errorsOf = ({ errorRows }) =>
  errorRows.flatMap((row) => row.errors.map(({ field, code }) => `${row.row_number} ${field} ${code}`));

describe('files as people save them', () => {
  const text = `${HEADER}\r\n中文,${REST}\r\n`;
  const utf16 = Buffer.from(`\uFEFF${text.replaceAll(',', '\t')}`, 'utf16le');

  it.each([
    ['UTF-8 with a byte order mark', `\uFEFF${text}`],
    ['GBK', Buffer.from(text.replace('中文', '\xD6\xD0\xCE\xC4'), 'latin1')],
    ['UTF-16 with tabs', utf16],
    ['big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['UTF-16 without a byte order mark', utf16.subarray(2)],
    ['semicolons with a hint', `sep=;\n${text.replaceAll(',', ';')}`],
    ['carriage returns', text.replaceAll('\n', '')],
  ])('reads %s', (_, content) => {
    expect(textsOf(content)).toEqual([[2, '中文']]);
  });

  it.each([
    ['Windows-1252', 'caf\xE9s d\x92Orl\xE9ans', 'cafés d’Orléans'],
    ['traditional characters in GBK', '\xF3\x77\xD3\xFD\xBB\x40\xC7\xF2', '體育籃球'],
    ['GBK after Latin letters', 'NBA\xD6\xD0', 'NBA中'],
  ])('tells %s from its neighbours', (_, bytes, expected) => {
    expect(textsOf(Buffer.from(`${HEADER}\n${bytes},${REST}`, 'latin1'))).toEqual([[2, expected]]);
  });

  it.each(['7.0', '"7,00"', '07', '+7', '7.00E+00', '7.0 天'])('reads the period %s', (period) => {
    expect(read(`${HEADER}\na,youtube,${period},a,b,c`).changes[0].change.source.schedule_period).toBe(7);
  });

  it('skips a header that is repeated further down', () => {
    expect(textsOf(`${HEADER}\na,${REST}\n${HEADER}\nb,${REST}`).map(([row]) => row)).toEqual([2, 4]);
  });

  it('counts neither titles nor line breaks in cells against the limit', () => {
    expect(read(`Title,,,,,\n${HEADER}\n${`"a""\nb",${REST}\n`.repeat(200_000)}`).changes).toHaveLength(200_000);
  }, 60_000);

  it('numbers rows as a spreadsheet does', () => {
    const content = `A title; with; marks\n\n${HEADER}\n"two\nlines",${REST}\n,,,\n\n27" rims,${REST}`;
    expect(textsOf(content)).toEqual([
      [4, 'two\nlines'],
      [7, '27" rims'],
    ]);
  });

  it('reads Chinese headers and values', () => {
    const header = '策略包名称,QUERY 原文*,平台,优先级,调度周期,一级类目,二级类目,三级运动,来源类型,备注';
    const rows = [
      'Hoops,a,YouTube,高,7天,体育,球类,篮球,组合生成,x',
      ',b, TikTok ,,30.0,x,y,z',
      'pkg_1,c,instagram,低,一次性,x,y,z',
    ];
    expect(read([header, ...rows].join('\n')).changes.map((row) => row.change.source)).toMatchObject([
      { platform: 'youtube', priority: 'high', schedule_period: 7, origin: 'combination', category_l3: '篮球' },
      { platform: 'tiktok', priority: 'normal', schedule_period: 30, origin: 'direct' },
      { platform: 'instagram', priority: 'low', schedule_period: 0 },
    ]);
  });
});

describe('bad files', () => {
  it('gives every error of every row', () => {
    const rows = ['\u200B,vimeo,2,a,b,', `a\0,${REST}`, `${'ﷺ'.repeat(99)},${REST}`, `a,${REST},d`, ',,-1'];
    expect(errorsOf(read([HEADER, ...rows].join('\n')))).toEqual([
      '2 schedule_period INVALID_VALUE',
      '2 platform INVALID_VALUE',
      '2 query_text REQUIRED',
      '2 category_l3 REQUIRED',
      '3 query_text BROKEN_TEXT',
      '4 query_text TOO_LONG',
      '5 column 7 EXTRA_CELL',
      '6 source_id REQUIRED',
    ]);
  });

  it('needs the package column to name this package and no other', () => {
    const content = `package,${HEADER}\nHoops,a,${REST}\nGolf,b,${REST}\npkg_1,c,${REST}`;
    expect(errorsOf(read(content, { is_name_shared: true }))).toEqual([
      '2 package AMBIGUOUS_PACKAGE',
      '3 package OTHER_PACKAGE',
    ]);
  });

  it.each([
    ['', 'Line 1, file'],
    [HEADER, 'Line 2, file'],
    [`\n${HEADER.replace('platform', 'site')}\na,${REST}`, 'Line 2, platform'],
    [`${HEADER}\na,${REST}\nb,"${REST}`, 'Line 3, platform'],
    [`${HEADER}\n"a,${REST}\n27" rims,${REST}`, 'Line 2, query_text'],
    [Buffer.from(`${HEADER}\na,${REST}\n\xFF\xFF,${REST}`, 'latin1'), 'Line 3, file'],
  ])('names the line and field of malformed file %#', (content, place) => {
    expect(() => read(content)).toThrow(place);
  });

  it('refuses too many rows, and too wide a row', () => {
    expect(() => read(`${HEADER}\n${`a,${REST}\n`.repeat(200_001)}`)).toThrow('at most 200000 rows');
    expect(() => read(`${HEADER}\n${','.repeat(2_000_000)}`)).toThrow('over 1 MB');
  });

  it('answers any bytes with rows or a refusal', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'",;\t\r\n\0a7\xFF') });
    const isHandled = (tail) => {
      try {
        const { changes, errorRows } = read(Buffer.from(`${HEADER}\n${tail}`, 'latin1'));
        return changes.length + errorRows.length > 0 && errorRows.every((row) => row.errors.length > 0);
      } catch (error) {
        return error instanceof AppError;
      }
    };
    fc.assert(fc.property(noise, isHandled), { seed: 1, numRuns: 500 });
  });
});
