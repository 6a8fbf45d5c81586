import { readdirSync, readFileSync } from 'node:fs';
import { IntlMessageFormat } from 'intl-messageformat';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LANGUAGES, pickLanguage } from '../../core/language.ts';
import { RESERVED_NAMES } from '../../core/roles.ts';
import { Palette } from '../../dashboard/src/lib/charts/palette.ts';
import { sum, topSeries } from '../../dashboard/src/lib/charts/series.ts';
import { listNames } from '../../dashboard/src/lib/i18n/list-names.ts';
import { locale as pageLocale } from '../../dashboard/src/lib/i18n/locale.ts';
import { localPath } from '../../core/local-path.ts';
import { isWebUrl } from '../../dashboard/src/lib/paths.ts';
import { markNewText } from '../../sampler/pages/src/lib/mark-new-text.ts';
import { sourceFiles } from '../support/source-files.ts';

describe('messages', () => {
  const files = import.meta.glob('../../{dashboard,sampler/pages}/src/lib/messages/*.ts', { eager: true });
  const areas = Object.values(files).flatMap((file) =>
    Object.entries(file).filter(([, area]) => typeof area === 'object'),
  );

  const read = (file) => readFileSync(file, 'utf8');
  const pageFiles = ['dashboard/src', 'sampler/pages/src']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => /\.(ts|svelte)$/.test(file));

  const namesIn = (parts) =>
    parts.flatMap((part) => [
      ...(part.type !== 0 && part.value ? [part.value] : []),
      ...Object.values(part.options ?? {}).flatMap((option) => namesIn(option.value)),
    ]);
  const placeholders = (text) => new Set(namesIn(new IntlMessageFormat(text, 'en', {}, { ignoreTag: true }).getAst()));

  test.each(areas)('%s has every text in both languages, with the same placeholders', (_, area) => {
    for (const [key, { translations }] of Object.entries(area)) {
      for (const locale of LANGUAGES) expect(translations[locale], `${key} in ${locale}`).toMatch(/\S/);
      expect(placeholders(translations.en), key).toEqual(placeholders(translations.zh));
    }
  });

  test.each([
    ['抓取单元', /来源(?!类型)|数据源/],
    ['一级类目, 二级类目 or 三级运动', /[一二三]级(品类|分类)|三级类目/],
    ['回补', /回填|补数/],
    ['固化', /封账|封存/],
    ['规范化', /标准化|归一化/],
    ['样例', /(示例|演示)(数据|策略包)/],
    ['爬虫', /抓取程序|采集器|Worker \p{sc=Han}/u],
    ['下次执行', /下次运行|下一次(运行|执行|计划)/],
    ['写库', /资产写入|写入(内容库|量|率)/],
  ])('the Chinese texts say %s, and never %s', (_, otherWords) => {
    // These list the headers that other people's files have.
    const aliases = /imports\/columns|label-words/;
    const files = [
      ...sourceFiles().map(({ path }) => path),
      ...pageFiles,
      'README.zh.md',
      'docs/operators/guide.zh.md',
    ].filter((file) => !aliases.test(file));
    const lines = files.flatMap((file) => read(file).split('\n'));
    expect(lines.join()).toContain('抓取单元');
    expect(lines.filter((line) => otherWords.test(line))).toEqual([]);
  });

  test('nobody can take the name, in either language, under which the service acts', () => {
    const [, actors] = areas.find(([name]) => name === 'builtInActors');
    const shown = Object.values(actors).flatMap(({ translations }) => Object.values(translations));
    expect(shown.toSorted()).toEqual(RESERVED_NAMES.toSorted());
  });

  test('what is written in English is never 入库 in Chinese', () => {
    const texts = areas.flatMap(([, area]) => Object.values(area).map(({ translations }) => translations));
    const aboutWrites = texts.filter(({ en }) => /\bwrit(e|ten)\b/i.test(en) && !/ingest/i.test(en));
    expect(aboutWrites).toContainEqual({ zh: '写库率', en: 'Write rate' });
    expect(aboutWrites.filter(({ zh }) => zh.includes('入库'))).toEqual([]);
  });

  test("every error code of the server's has wording, unless no page needs any", () => {
    const unworded = [
      // Only crawlers, probes, the command line and other API clients meet these.
      ...['BATCH_ID_TAKEN', 'CLAIM_NOT_HELD', 'DASHBOARD_NOT_BUILT', 'DIRECTION_NOT_FOUND', 'DRAFT_EXISTS'],
      ...[
        'CURSOR_LOST',
        'IDEMPOTENCY_KEY_REUSED',
        'INVALID_CURSOR',
        'INVALID_LEGACY_ROWS',
        'INVALID_SELECTION',
        'LEASE_LOST',
        'NOT_READY',
        'UNSUPPORTED_MEDIA_TYPE',
      ],
      // The code that catches these words them.
      ...['FORBIDDEN', 'NOT_A_VIDEO_URL', 'SUGGESTION_STALE'],
    ];
    const worded = areas.flatMap(([, area]) => Object.keys(area));
    const sources = sourceFiles()
      .filter(
        ({ path }) => !/^(client|worker|sampler|server\/(backup|commands)|infra(?!\/(http|postgres)))\//.test(path),
      )
      .map(({ text }) => text);
    const codes = sources.join().match(/(?<=(?:AppError\(\s*'\w+',|answer\(\d+,)\s*')[A-Z_]+|\w+_UNAVAILABLE/g);
    expect(codes).toContain('WAREHOUSE_UNAVAILABLE');
    expect(codes.filter((code) => !worded.includes(code) && !unworded.includes(code))).toEqual([]);
  });

  test('every fault that the server names has wording', () => {
    const sources = sourceFiles().filter(({ path }) => !/^(client|worker|sampler)\//.test(path));
    const named = /(?<=(?:refusedAs\(|invalidField\([^,]+,)\s*')[A-Z_]+|(?<=')SQL_[A-Z_]+(?=')/g;
    const codes = [
      ...sources
        .map(({ text }) => text)
        .join()
        .match(named),
      ...read('core/faults.ts').match(/(?<=')[A-Z_]+(?=')/g),
    ];
    const worded = areas.flatMap(([, area]) => Object.keys(area));
    expect(codes).toEqual(expect.arrayContaining(['BROKEN_TEXT', 'USER_NOT_FOUND', 'SQL_WRITES', 'TOO_SMALL']));
    expect(codes.filter((code) => !worded.includes(code))).toEqual([]);
  });

  test.each([
    [['zh-TW', 'en'], 'zh'],
    [['fr', 'zh-CN'], 'zh'],
    [['en-GB', 'zh'], 'en'],
    [['fr'], 'en'],
  ])('a browser that asks for %j gets %s', (languages, expected) => {
    expect(pickLanguage(languages)).toBe(expected);
  });
});

describe('chart series', () => {
  const packages = Array.from({ length: 50 }, (_, index) => ({
    key: `p${index}`,
    label: `P${index}`,
    values: [index + 1, 1],
  }));
  const other = (count) => `${count} more`;

  test('fifty become the largest seven and the rest, in different colours and with nothing lost', () => {
    const series = topSeries(packages, other);
    expect(series.map(({ label }) => label)).toEqual(['P49', 'P48', 'P47', 'P46', 'P45', 'P44', 'P43', '43 more']);
    expect(new Set(series.map(({ color }) => color)).size).toBe(8);
    expect(sum(series.map(({ values }) => values[0]))).toBe(1275);
  });

  test('a package keeps its colour in another chart, after a page load too', () => {
    const stored = new Map();
    vi.stubGlobal('localStorage', { getItem: (key) => stored.get(key), setItem: (key, text) => stored.set(key, text) });
    onTestFinished(() => vi.unstubAllGlobals());
    const colorsOf = (some) =>
      new Map(topSeries(some, other, new Palette('test')).map(({ key, color }) => [key, color]));

    const first = colorsOf(packages);
    const second = colorsOf([packages[0], ...packages.slice(44, 47)]);
    for (const key of ['p44', 'p45', 'p46']) expect(second.get(key)).toBe(first.get(key));
    expect([...first.values()]).not.toContain(second.get('p0'));
  });

  test('no two series of a chart share a colour, however many were seen before', () => {
    const palette = new Palette();
    for (const one of packages) topSeries([one], other, palette);
    const sixteenApart = packages.filter((_, index) => index % 16 === 0);
    expect(new Set(topSeries(sixteenApart, other, palette).map(({ color }) => color)).size).toBe(4);
  });
});

test.each([
  ['en', 'ab', undefined, 'a and b'],
  ['en', 'abcdefg', undefined, 'a, b, c, d, e, and 2 more'],
  ['zh', 'ab', 9, 'a、b和另外 7 个'],
])('in %s, the names %s of %s are listed as %s', (language, names, count, expected) => {
  const before = pageLocale.current;
  onTestFinished(() => void (pageLocale.current = before));
  pageLocale.current = language;
  expect(listNames([...names], count)).toBe(expected);
});

describe('addresses', () => {
  test.each([
    ['/packages/1/daily?from=2026-03-01', '/packages/1/daily?from=2026-03-01'],
    [undefined, '/'],
    ['https://elsewhere.test/', '/'],
    ['//elsewhere.test', '/'],
    ['/\\elsewhere.test', '/'],
    ['/.//elsewhere.test', '/'],
  ])('signing in with next=%s leads to %s', (next, expected) => {
    expect(localPath(next, 'http://crawlbook.test')).toBe(expected);
  });

  test('only http and https become links', () => {
    expect(['https://a.test/x', 'HTTP://a.test', 'javascript:void 0', 'a.test'].map(isWebUrl)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

describe("the sampler's evidence", () => {
  const marked = (...texts) =>
    markNewText(...texts)
      .map(({ text, isNew }) => (isNew ? `[${text}]` : text))
      .join('');

  test.each([
    ['', 'All of it is new.', '[All of it is new.]'],
    ['The same three words', 'the SAME, three words!', 'the SAME, three words!'],
    [
      'Our shop sells tea. Call us any day',
      'Our shop sells tea. Tea is 5 yuan. Call us any day',
      'Our shop sells tea. [Tea is 5 yuan. ]Call us any day',
    ],
    ['Loading', 'Loading done at last', 'Loading [done at last]'],
    ['欢迎光临本店', '欢迎光临本店。今日绿茶半价', '欢迎光临本店。[今日绿茶半价]'],
    ['one two three', '…', '…'],
    ['one two three', '', ''],
  ])('beside the raw text %j, %j is marked as %j', (raw, rendered, expected) => {
    expect(marked(raw, rendered)).toBe(expected);
  });

  test('what may lie beyond the end of a cut raw text is not called new', () => {
    expect(marked('one two three', 'Hello, one two three four five', true)).toBe('[Hello, ]one two three four five');
  });
});
