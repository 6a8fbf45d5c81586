import assert from 'node:assert';
import { gzipSync } from 'node:zlib';
import { strFromU8, unzipSync } from 'fflate';
import { z } from 'zod';
import { parseWrittenVideos } from '../../../budget/overlap/writes.ts';
import { checkFile } from '../../../catalog/imports/check-file.ts';
import { readGrid } from '../../../catalog/imports/read-grid.ts';
import { findPatternProblem } from '../../../core/business-rules/patterns.ts';
import { compileWords } from '../../../core/business-rules/words.ts';
import { idText } from '../../../core/contracts/common.ts';
import { readPageToken } from '../../../core/contracts/page-token.ts';
import { AppError } from '../../../core/errors.ts';
import { accountKeyOf } from '../../../core/platforms/account-key.ts';
import { assetKeyOf } from '../../../core/platforms/index.ts';
import { deliveryOf } from '../../../core/report/delivery.ts';
import { parseReport } from '../../../core/report/parse-report.ts';
import { findQualityFault } from '../../../core/report/report-checks.ts';
import { retryAfterMs } from '../../../core/retry.ts';
import { decodeText } from '../../../core/text-files.ts';
import { isStorable } from '../../../core/text.ts';
import { PLATFORMS } from '../../../core/vocabulary.ts';
import { StartupError } from '../../../infra/lifecycle.ts';
import { splitLines } from '../../../ingest/accept-reports.ts';
import { readLegacyFiles } from '../../../ingest/legacy/read-files.ts';
import { readLabels } from '../../../sampler/calibration/labels.ts';
import { readSamplerConfig } from '../../../sampler/commands/config.ts';
import { readDownloaderConfig } from '../../../sampler/downloader/config.ts';
import { jsonEndpoint } from '../../../sampler/endpoint.ts';
import { toHostName } from '../../../sampler/host-name.ts';
import { decodeRaw } from '../../../sampler/judge/decode.ts';
import { readPage } from '../../../sampler/judge/read-page.ts';
import { SiteAccess } from '../../../sampler/judge/site-access.ts';
import { readSitemap } from '../../../sampler/judge/sitemaps.ts';
import { isWorthSampling, pageKey, toWebUrl } from '../../../sampler/judge/urls.ts';
import { readWorkerConfig } from '../../../server/commands/worker-config.ts';
import { readConfig } from '../../../server/wiring/config.ts';
import { parseLine } from '../../../worker/command-lister.ts';
import { CrawlError } from '../../../worker/crawler.ts';
import { factsOf, parseInfo } from '../../../worker/yt-dlp/facts.ts';
import { failureOf } from '../../../worker/yt-dlp/failures.ts';
import { ACCOUNT_HEADER, QUERY_HEADER } from '../packages.ts';
import { candidates, ndjson, report, videoUrl } from '../reports.ts';
import { withSheetXml, workbook } from '../workbooks.ts';

const NOW = new Date('2026-03-10T04:00:00Z');

const QUERIES = `${QUERY_HEADER}\n篮球 dunk,youtube,normal,7,体育,球类,篮球\r\n"a ""b"", c",tiktok,high,1,a,b,c\n`;
const ACCOUNTS = `${ACCOUNT_HEADER}\nhttps://www.youtube.com/@nba,NBA,youtube,normal,7,a,b,c\n`;
const ROWS = [
  QUERY_HEADER.split(','),
  ['篮球', 'youtube', 'normal', 7, 'a', true, { t: 'n', v: 45000, z: 'yyyy-mm-dd' }],
];
const XLSX = workbook({ list: ROWS }, 'xlsx', ({ Sheets: { list } }) => {
  list['!merges'] = [{ s: { r: 1, c: 4 }, e: { r: 2, c: 4 } }];
  list['!data'][1][0].l = { Target: 'https://a.test/' };
});
const TABLE = `<table>${ROWS.map((row) => `<tr>${row.map((cell) => `<td>${cell.v ?? cell}</td>`).join('')}</tr>`).join('')}</table>`;
const SITEMAP = '<?xml version="1.0"?><urlset><url><loc>https://a.test/x?a=1&amp;b</loc></url></urlset>';
const source = { run_id: 'r', source_type: 'query', source_id: 'q' };

function assertStorable(value) {
  JSON.stringify(value, (_, item) => {
    if (typeof item === 'string') assert(isStorable(item), `Postgres would refuse ${JSON.stringify(item)}`);
    return item;
  });
}

async function checkList(bytes, source_type = 'query') {
  const target = { source_type, package_id: 'p', package_name: 'P', is_name_shared: false };
  const { header, reading, errorPages } = await checkFile({ bytes, sheet: null, target }, async () => []);
  assertStorable([header, reading, errorPages.map((page) => JSON.parse(page))]);
}

const legacyFile = (content) => ({ name: 'f.csv', content_base64: Buffer.from(content).toString('base64') });
const readLegacy = async (files) =>
  assertStorable(await readLegacyFiles(files, async (file, type) => (await readGrid(file, type)).grid));
const DIRECTIONS = 'direction_id,name (名称),owner,description\nd1,Sports,ops,"All, really"\n';

/** Settings are fuzzed as the lines of an environment file. */
const settings = (read, sample) => ({
  samples: [sample],
  refusal: StartupError,
  maxBytes: 128 * 1024,
  parse: (bytes) => read(Object.fromEntries(`${bytes}`.split('\n').map((line) => line.split(/=(.*)/s, 2)))),
});

/**
 * Every parser of outside input. `parse` takes bytes, checks what comes out, and may throw only a `refusal`.
 * `maxBytes` is given where something before the parser keeps its input short, and `isSlow` gets it fewer inputs.
 */
export const PARSERS = {
  'report lines': {
    samples: [
      ndjson([report(source, NOW, { candidates: candidates(1, 2, 2, NOW) })]),
      ndjson([1, 2].map(() => report(source, NOW, { counts: { candidate_count: 2, asset_write_count: 1 } }))),
    ],
    refusal: AppError,
    parse(bytes) {
      for (const line of splitLines(bytes)) {
        const { report, fault } = parseReport(line.bytes);
        assertStorable(fault ?? [report, findQualityFault(report, NOW, undefined)]);
        if (fault) return;
      }
    },
  },
  'message headers': {
    samples: ['backfill\nsomeone\na%20reason\nbat_1\n2026-03-10T04:00:00.000Z'],
    parse(bytes) {
      const values = `${bytes}`.split('\n');
      const names = ['origin', 'actor', 'reason', 'batch-id', 'received-at'];
      const headers = Object.fromEntries(names.map((name, index) => [`crawlbook-${name}`, values[index] ?? '']));
      assertStorable(deliveryOf({ headers, timestamp: NOW }));
    },
  },
  'text encodings': {
    samples: [
      QUERIES,
      Buffer.from(`\ufeff${QUERIES}`, 'utf16le'),
      ...['caf\xe9,a', 'a,\xc0\xba\xc7\xf2'].map((text) => Buffer.from(text, 'latin1')),
    ],
    refusal: AppError,
    parse: decodeText,
  },
  'Query lists': { samples: [QUERIES, QUERIES.replaceAll(',', '\t')], refusal: AppError, parse: checkList },
  'account lists': { samples: [ACCOUNTS], refusal: AppError, parse: (bytes) => checkList(bytes, 'account') },
  workbooks: { samples: [XLSX, workbook({ list: ROWS }, 'xls')], refusal: AppError, isSlow: true, parse: checkList },
  'sheets saved as markup': {
    samples: [TABLE, workbook({ list: ROWS }, 'xlml')],
    refusal: AppError,
    isSlow: true,
    parse: checkList,
  },
  "a workbook's XML": {
    samples: [strFromU8(unzipSync(XLSX)['xl/worksheets/sheet1.xml'])],
    refusal: AppError,
    isSlow: true,
    parse: (bytes) => checkList(withSheetXml(XLSX, () => `${bytes}`)),
  },
  'legacy directions': {
    samples: [DIRECTIONS],
    refusal: AppError,
    parse: (bytes) => readLegacy({ directions: legacyFile(bytes) }),
  },
  'legacy sources': {
    samples: [`direction_id,legacy_id,entity,${QUERY_HEADER}\nd1,7,NBA,dunk,youtube,normal,7,a,b,c\n`],
    refusal: AppError,
    parse: (bytes) => readLegacy({ directions: legacyFile(DIRECTIONS), queries: legacyFile(bytes) }),
  },
  'video and account addresses': {
    samples: [
      ...[videoUrl(1), 'youtu.be/v0000000001?t=1', 'https://www.tiktok.com/@a.b/video/123', 'instagram.com/reel/abc/'],
      ...['https://m.youtube.com/@%E7%AF%AE/videos', 'tiktok.com/@a.b', 'https://instagram.com/_u/name'],
    ],
    parse(bytes) {
      assert.match(assetKeyOf(`${bytes}`) ?? 'none:0', /^\w+:[\w-]{1,64}$/);
      if (bytes.length <= 2000) assertStorable(PLATFORMS.map((platform) => accountKeyOf(`${bytes}`, platform)));
    },
  },
  'host names': {
    samples: ['Example.test.', '例子.测试', 'xn--fsqu00a.test'],
    parse(bytes) {
      const name = toHostName(`${bytes}`);
      if (name !== null) assert.equal(toHostName(name), name);
    },
  },
  'page tokens': {
    samples: ['[1773115200000,"run_1"]'],
    refusal: AppError,
    maxBytes: 4096,
    parse: (bytes) => assertStorable(readPageToken(bytes.toString('base64url'), z.tuple([z.int(), idText]))),
  },
  'rule patterns': {
    samples: ['\\b(bet|casino){1,3}\\d+[a-z]*$', '(?i)\\p{Han}+?[[:alpha:]]\\x{41}(?P<n>a)\\Q.\\E'],
    maxBytes: 200,
    parse: (bytes) => findPatternProblem([`${bytes}`]),
  },
  'rule words': {
    samples: ['Ｃａｓｉｎｏ night 赌博 Straße'],
    maxBytes: 20_000,
    parse: (bytes) => compileWords([`${bytes}`.slice(0, 100), 'a'])(`${bytes}`),
  },
  "yt-dlp's lines": {
    samples: ['{"_type":"url","title":"T","timestamp":1700000000,"upload_date":"20240229","duration":9,"tags":["a"]}'],
    refusal: CrawlError,
    parse: (bytes) => factsOf(parseInfo(`${bytes}`), videoUrl(1)),
  },
  "yt-dlp's errors": {
    samples: [
      'WARNING: [youtube:tab] a: timed out\nERROR: [youtube:search] query "q" page 1: HTTP Error 429 http://u:p@a.test/',
    ],
    maxBytes: 64 * 1024,
    parse: (bytes) => failureOf({ status: 1, stderr: `${bytes}` }, { address: 'ytsearch5:q' }),
  },
  "a lister's lines": {
    samples: [
      `{"url":"${videoUrl(1)}","title":"T","published_at":"2026-01-01T00:00:00Z","tags":["a"],"width":1}`,
      '{"error_code":"RATE_LIMITED","error_message":"Slow down"}',
    ],
    refusal: CrawlError,
    parse: (bytes) => parseLine(`${bytes}`, 1),
  },
  'web pages': {
    samples: [
      '<!doctype html><html lang="zh"><meta charset="gbk"><meta http-equiv="refresh" content="0; url=/a"><base href="/b/">' +
        '<nav class="top menu"><a href="/x">X</a></nav><div id="root" style="display: none"><template shadowrootmode="open">' +
        '<h1>Title {{ name }}</h1></template></div><noscript>Enable JavaScript</noscript><script src="/a.js">let a</script>',
    ],
    parse: (body) => readPage(decodeRaw({ body, contentType: 'text/html' })),
  },
  'links of a page': {
    samples: ['https://www.a.test/news/index.html?utm_source=a&q=1#!/route'],
    parse(bytes) {
      const url = toWebUrl(`${bytes}`, 'https://a.test/');
      return url && [pageKey(url), isWorthSampling(url)];
    },
  },
  sitemaps: { samples: [SITEMAP, gzipSync(SITEMAP), 'https://a.test/1\nhttps://a.test/2'], parse: readSitemap },
  'robots.txt': {
    samples: ['User-agent: *\nDisallow: /a*b$ # no\nAllow: /%E7篮\nCrawl-delay: 1\nSitemap: https://a.test/s.xml\n'],
    async parse(body) {
      const render = async (finalUrl) => ({ status: 200, finalUrl, contentType: 'text/plain', body });
      const access = new SiteAccess({ render, clock: { now: () => NOW } });
      await access.allows(new URL(`https://a.test/${'a'.repeat(100)}`));
      assertStorable(await access.robotsOf('https://a.test'));
    },
  },
  labels: {
    samples: ['domain,label,language,labelled_by\nhttps://a.test/,csr,zh,human\n"b.test",ssr,en,\n'],
    refusal: AppError,
    parse: readLabels,
  },
  'Retry-After': {
    samples: ['120', '1.5', 'Tue, 10 Mar 2026 04:02:00 GMT'],
    maxBytes: 16 * 1024,
    parse: (bytes) => assert(!Number.isNaN(retryAfterMs({ get: () => `${bytes}` }, NOW))),
  },
  RowBinary: {
    samples: [Buffer.from([2, 0x71, 0x31, 1, 1, 2, 3, 4, 5, 6, 7, 8, 1, 0x72, 0])],
    refusal: /cut short|out of range/,
    parse: parseWrittenVideos,
  },
  "the server's settings": settings(
    readConfig,
    'HOST=::1\nPORT=80\nCRAWLBOOK_PUBLIC_URL=https://a.test\nCRAWLBOOK_TRUSTED_PROXIES=10.0.0.0/8,::1\n' +
      'DATABASE_URL=postgres://u:p@a.test/d\nCLICKHOUSE_URL=http://u:p@a.test:8123/d\nKAFKA_BROKERS=a.test:9092',
  ),
  "the worker's settings": settings(
    readWorkerConfig,
    'CRAWLBOOK_URL=http://a.test\nCRAWLBOOK_TOKEN=t\nCRAWLBOOK_WORKER_CONCURRENCY=2,youtube=4\nCRAWLBOOK_MEDIA=none\n' +
      'CRAWLBOOK_WORKER_SERVES=youtube:query\nCRAWLBOOK_LISTER_TIKTOK_QUERY=["a","b"]\nCRAWLBOOK_PROXY=socks5://a.test:1',
  ),
  "the sampler's settings": settings((env) => {
    const { downloaderUrl, callbackUrl } = readSamplerConfig(env);
    return [downloaderUrl, callbackUrl].filter(Boolean).map(jsonEndpoint);
  }, 'SAMPLER_DOWNLOADER_URL=http://user:pass%20word@a.test\nSAMPLER_CALLBACK_URL=http://b.test/c\nSAMPLER_CONCURRENCY=4'),
  "the downloader's settings": settings(
    (env) => readDownloaderConfig({ ...env, CHROMIUM_PATH: process.execPath }),
    'DOWNLOADER_ALLOW=10.0.0.0/8\nDOWNLOADER_CONNECT_TO=a.test=127.0.0.1:8080,*.test:443=[::1]:8443\nDOWNLOADER_MAX_BODY_MB=1.5',
  ),
};

/** Resolves if the parser takes the input or refuses it as documented. */
export async function tryInput({ parse, refusal }, bytes) {
  try {
    await parse(bytes);
  } catch (error) {
    const isRefusal = refusal instanceof RegExp ? refusal.test(error.message) : refusal && error instanceof refusal;
    if (!isRefusal) throw error;
  }
}
