import * as XLSX from '@e965/xlsx';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { readGridInThread } from '../../catalog/imports/check-pool.ts';
import { parseRows } from '../../catalog/imports/parse-rows.ts';
import { readCsvGrid, readGrid } from '../../catalog/imports/read-grid.ts';
import { AppError } from '../../core/errors.ts';
import { wordFileFault, wordRowError } from '../../core/import-wording.ts';
import { decodeText } from '../../core/text-files.ts';
import { withSheetXml, workbook } from '../support/workbooks.ts';

const HEADER = 'query_text,platform,schedule_period,category_l1,category_l2,category_l3';
const REST = 'youtube,7,a,b,c';
const TARGET = { source_type: 'query', package_id: 'pkg_1', package_name: 'Hoops', is_name_shared: false };

const read = (content, target = {}) =>
  parseRows(readCsvGrid(decodeText(Buffer.from(content)).text), { ...TARGET, ...target });
const textsOf = (content) => read(content).changes.map((row) => [row.row_number, row.change.source.query_text]);
const errorsOf = ({ errorRows }) =>
  errorRows.flatMap((row) => row.errors.map(({ field, code }) => `${row.row_number} ${field} ${code}`));

/** Each row's Query or, if it is refused, its first error's code. */
async function outcomesOf(content, encoding) {
  const { changes, errorRows } = parseRows(
    (await readGrid({ bytes: Buffer.from(content), encoding }, 'query')).grid,
    TARGET,
  );
  return [...changes, ...errorRows]
    .sort((a, b) => a.row_number - b.row_number)
    .map((row) => row.change?.source.query_text ?? row.errors[0].code);
}
const listOf = (texts, rest = REST) => [HEADER, ...texts.map((text) => `${text},${rest}`)].join('\r\n');
const rowsOf = (...cells) => [HEADER.split(','), ...cells.map((cell) => [cell, ...REST.split(',')])];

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
    ['windows-1252', ['cafés d’Orléans', 'ação e emoção'], 'a,b,c'],
    ['gb18030', ['足球 进球 集锦', 'NBA 十佳球'], '体育,球类,足球'],
    ['big5', ['棒球 全壘打'], '體育,球類,棒球'],
  ])('tells %s from its neighbours', async (encoding, texts, categories) => {
    const bytes = iconv.encode(listOf(texts, `youtube,7,${categories}`), encoding);
    expect(decodeText(bytes).encoding).toBe(encoding);
    expect(await outcomesOf(bytes)).toEqual(texts);
  });

  it('judges the encoding by the whole file', () => {
    const bytes = iconv.encode(listOf([...Array(15_000).fill('plain'), 'Fußball']), 'windows-1252');
    expect(decodeText(bytes).text).toContain('Fußball');
  });

  it('refuses the rows that the given encoding cannot read', async () => {
    const bytes = iconv.encode(listOf(['plain', 'Fußball']), 'windows-1252');
    expect(await outcomesOf(bytes, 'utf-8')).toEqual(['plain', 'BROKEN_TEXT']);
  });

  it("refuses a formula's error that was saved as text", async () => {
    const outcomes = await outcomesOf(listOf(['#N/A', '#NAME?', ' #DIV/0!', 'Err:502', '#NBA', '#1!']));
    expect(outcomes).toEqual([...Array(4).fill('FORMULA_ERROR'), '#NBA', '#1!']);
  });

  it('refuses text that became question marks in saving', async () => {
    const list = listOf(['?? ???', '?', '集锦 ??', 'who won??'], 'youtube,7,体育,球类,篮球');
    const outcomes = await outcomesOf(iconv.encode(list, 'gbk'), 'gbk');
    expect(outcomes).toEqual(['LOST_TEXT', 'LOST_TEXT', 'LOST_TEXT', 'who won??']);
    expect(await outcomesOf(list)).toEqual(['LOST_TEXT', 'LOST_TEXT', '集锦 ??', 'who won??']);
  });

  it('takes 三级类目 for the third category', () => {
    const { changes } = read(`${HEADER.replace('category_l3', '三级类目')}\na,${REST}`);
    expect(changes[0].change.source.category_l3).toBe('c');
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

describe('workbooks as programs save them', () => {
  const REGIONAL_DATES = [27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58];
  const dated = (format) => workbook({ List: rowsOf({ t: 'n', v: 46000, z: 'd-mmm' }) }, format);

  it.each(REGIONAL_DATES)('knows built-in format %i for a date', async (id) => {
    const xlsx = withSheetXml(
      dated('xlsx'),
      (xml) => xml.replace(/<numFmts.*<\/numFmts>/, '').replace('numFmtId="16"', `numFmtId="${id}"`),
      'xl/styles.xml',
    );
    expect(await outcomesOf(xlsx)).toEqual(['DATE_CELL']);

    // An XF record: its type and length, the font, and the format's id.
    const container = XLSX.CFB.read(dated('biff8'), { type: 'buffer' });
    const stream = XLSX.CFB.find(container, 'Workbook');
    stream.content = Buffer.from(stream.content);
    stream.content.writeUInt16LE(id, stream.content.indexOf(Buffer.from('e000140000001000', 'hex')) + 6);
    expect(await outcomesOf(XLSX.CFB.write(container, { type: 'buffer' }))).toEqual(['DATE_CELL']);
  });

  it('knows a date in a format that the library cannot show', async () => {
    const file = workbook({ List: rowsOf({ t: 'n', v: 46000, z: 'm月d日' }) });
    expect(await outcomesOf(file)).toEqual(['DATE_CELL']);
  });

  it('trusts a result of 0 only if the workbook was calculated', async () => {
    const file = workbook({ List: rowsOf({ t: 'n', f: 'B2&C2', v: 0 }, { t: 's', f: 'B3', v: 'kept' }, 0) });
    const uncalculated = withSheetXml(
      file,
      (xml) => xml.replace('</sheets>', '$&<calcPr fullCalcOnLoad="1"/>'),
      'xl/workbook.xml',
    );
    expect(await outcomesOf(file)).toEqual(['0', 'kept', '0']);
    expect(await outcomesOf(uncalculated)).toEqual(['FORMULA_NOT_CALCULATED', 'kept', '0']);
  });

  it('reads characters that XML gives by number', async () => {
    const spelt = '&#36275;&#x7403; &#129349; &#x1F945; &#233; &#60;';
    const texts = ['足球 🥅 🥅 é <'];
    const withCell = (cell) =>
      withSheetXml(workbook({ List: rowsOf('-') }), (xml) => xml.replace(/<c r="A2".*?<\/c>/, cell));
    expect(await outcomesOf(withCell(`<c r="A2" t="inlineStr"><is><t>${spelt}</t></is></c>`))).toEqual(texts);
    expect(await outcomesOf(withCell('<c r="A2" t="str"><f>B1</f><v>&#36275;&#129349;</v></c>'))).toEqual(['足🥅']);
    const shared = withSheetXml(
      workbook({ List: rowsOf('HERE') }),
      (xml) => xml.replace('HERE', spelt),
      'xl/sharedStrings.xml',
    );
    expect(await outcomesOf(shared)).toEqual(texts);
    expect(await outcomesOf(String(workbook({ List: rowsOf('HERE') }, 'xlml')).replace('HERE', spelt))).toEqual(texts);
  });

  it("reads an HTML table's entities, once", async () => {
    const rows = rowsOf('M&uuml;ller&nbsp;&ndash; D&#039;Or &#x1F945;', '&amp;eacute; &#60;b&gt; R&D &nosuch;');
    const table = rows.map((cells) => `<tr><td>${cells.join('</td><td>')}</td></tr>`).join('');
    expect(await outcomesOf(`<table>${table}</table>`)).toEqual(["Müller – D'Or 🥅", '&eacute; <b> R&D &nosuch;']);
  });

  it('names what the filled sheet lacks, behind a blank one', async () => {
    const error = await outcomesOf(
      workbook({
        Blank: [],
        List: [
          ['Words', 'Where'],
          ['a', 'b'],
        ],
      }),
    ).catch((thrown) => thrown);
    expect(error.message).toMatch(/^Line 1, query_text, platform, .*which has Words, Where/);
    expect(wordFileFault(error.details[0], 'zh')).toBe(
      '第 1 行，Query 原文、平台、调度周期、一级类目、二级类目、三级运动：表头缺少这些必填列，现有的列是：Words、Where。',
    );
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

  it('says where the id comes from that a row with -1 lacks', () => {
    const [error] = read(`${HEADER}\ndunks,youtube,-1,a,b,c`).errorRows[0].errors;
    expect(error).toMatchObject({ code: 'REQUIRED', reason: expect.stringContaining('Export the list') });
    expect(wordRowError(error, 'zh')).toContain('请先导出列表');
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
    [`${HEADER}\n\n,,\n"a,${REST}`, 'Line 4, query_text'],
  ])('names the line and field of malformed file %#', (content, place) => {
    expect(() => read(content)).toThrow(place);
  });

  it('refuses too many rows, and too wide a row', () => {
    expect(() => read(`${HEADER}\n${`a,${REST}\n`.repeat(200_001)}`)).toThrow('at most 200000 rows');
    expect(() => read(`${HEADER}\n${','.repeat(2_000_000)}`)).toThrow('over 1 MB');
  }, 60_000);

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

it('reads 2 files at once with 16 waiting, and refuses one more until there is room', async () => {
  const read = () => readGridInThread({ bytes: Buffer.from(`${HEADER}\nserve,${REST}`) }, 'query');
  const admitted = Promise.all(Array.from({ length: 18 }, read));
  await expect(read()).rejects.toMatchObject({ code: 'TOO_MANY_IMPORTS' });
  expect((await admitted).flat()).toHaveLength(36);
  expect(await read()).toHaveLength(2);
}, 120_000);
