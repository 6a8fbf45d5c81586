import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { MARKS } from '../../test/support/fuzz/inputs.ts';
import { draftPackage, importFile, publishedPackage, QUERY_HEADER, upload } from '../../test/support/packages.ts';
import { candidates, report } from '../../test/support/reports.ts';
import { withSheetXml, workbook } from '../../test/support/workbooks.ts';
import { tryFieldLimits } from './field-limits.ts';

const MB = 1024 ** 2;
const NDJSON = { 'content-type': 'application/x-ndjson' };

const trial = (name, status, says, run) => ({ name, status, says, run });
/** A refusal that can come only after work up to the limit. */
const slowTrial = (...parts) => ({ ...trial(...parts), isSlow: true });

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const listOf = (item, bytes) => `[${`${item},`.repeat(bytes / (item.length + 1) - 100)}${item}]`;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

/** A gigabyte whose length is not announced. It pauses, or the server's hanging up could hide its answer. */
async function* gigabyte(start = '') {
  yield start;
  for (const chunk = Buffer.alloc(MB, ' '), left = { count: 1024 }; left.count-- > 0;) {
    yield chunk;
    await sleep(5);
  }
}

const post = (path, makeBody, headers) => (server) => server.send('POST', path, makeBody(), headers);
const newToken = (bytes) => post('/tokens', () => '{"name":"a","role":"viewer"}'.padEnd(bytes));

/** Of requests made at once, exactly the last `extra` may be refused with 429. Gives one of those, or else the first. */
async function refusedOf(requests, extra) {
  const answers = await Promise.all(requests);
  const refused = answers.filter(({ status }) => status === 429);
  if (refused.length > extra) throw new Error(`${refused.length} of ${answers.length} were refused`);
  return refused[0] ?? answers[0];
}

const requests = [
  trial('fields: every bound in the OpenAPI document', 400, null, tryFieldLimits),
  trial('request: URL of 15 KB', 200, null, ({ send }) => send('GET', `/platforms?a=${'a'.repeat(15_000)}`)),
  trial('request: URL of 17 KB', 431, /16 KB/, ({ send }) => send('GET', `/platforms?a=${'a'.repeat(17_000)}`)),
  trial('request: JSON of 1 MB', 201, null, newToken(MB)),
  trial('request: JSON of 1 MB and a byte', 413, /1 MB/, newToken(MB + 1)),
  trial('request: JSON of 1 GB', 413, /1 MB/, post('/tokens', gigabyte)),
  trial(
    'request: 100,000 wrong values',
    400,
    /^.{1,30000}$/,
    post('/worker/assets:check', () => `{"run_id":"r","urls":${listOf('0', 200_000)}}`),
  ),
  trial(
    'request: 4 million values',
    413,
    /100000 values/,
    post('/worker/assets:check', () => `{"urls":${listOf('0', 8 * MB)}}`),
  ),
  trial(
    'request: nested 99,000 deep',
    400,
    /name/,
    post('/tokens', () => `{"name":${nested(99_000)}}`),
  ),
  trial(
    'request: a name of 250,000 accents',
    400,
    /username/,
    post('/session', () => JSON.stringify({ username: MARKS.repeat(125_000), password: 'p' })),
  ),
  ...['assets:check', 'rules:judge'].map((call) =>
    trial(
      `request: ${call} of 8 MB and a byte`,
      413,
      /8 MB/,
      post(`/worker/${call}`, () => '{}'.padEnd(8 * MB + 1)),
    ),
  ),
  ...[
    [366, '2025-01-01', 200],
    [367, '2025-01-02', 400],
  ].flatMap(([days, to, status]) =>
    ['trend', 'savings'].map((kind) =>
      trial(`range: ${kind} of ${days} days`, status, status === 400 ? /366/ : null, async (server) => {
        const { path } = await publishedPackage(server, { queries: ['a'] });
        return server.send('GET', `${kind === 'trend' ? '/overview' : path}/${kind}?from=2024-01-02&to=${to}`);
      }),
    ),
  ),
];

const sql = (query) => post('/sql', () => JSON.stringify({ query }));
const ENDLESS = 'SELECT sum(cityHash64(number)) FROM numbers(1e13)';
const queries = [
  trial('SQL: 100,000 rows', 200, /"truncated":false/, sql('SELECT * FROM numbers(100000)')),
  trial('SQL: a trillion rows', 200, /"truncated":true/, sql('SELECT * FROM numbers(1e12)')),
  trial('SQL: result of 60 MB', 200, null, sql('SELECT repeat(toString(number % 10), 6000) FROM numbers(10000)')),
  trial('SQL: result of 70 MB', 400, /64 MB/, sql('SELECT repeat(toString(number % 10), 7000) FROM numbers(10000)')),
  trial(
    'SQL: result of 5 GB, of one constant',
    400,
    /64 MB|1024 MB/,
    sql("SELECT repeat('a', 50000) FROM numbers(100000)"),
  ),
  trial('SQL: nested 4,000 deep', 400, /depth|deep|stack/i, sql(`SELECT ${nested(4000)}`)),
  slowTrial('SQL: memory without end', 400, /1024 MB/, sql('SELECT groupArray(number) FROM numbers(1e12)')),
  slowTrial('SQL: time without end', 400, /30 s/, sql(ENDLESS)),
  trial('SQL: 9 at once', 429, /8 queries/, (server) =>
    refusedOf(
      times(9, () => sql('SELECT sum(cityHash64(number)) FROM numbers(3e7)')(server)),
      1,
    ),
  ),
];

const queryRows = (count) => [QUERY_HEADER, ...times(count, (row) => `query ${row},youtube,normal,7,a,b,c`)].join('\n');
const emptyBook = () => workbook({ list: [QUERY_HEADER.split(','), ['a', 'youtube', 'normal', 7, 'a', 'b', 'c']] });
const bookWithXml = (xml) => withSheetXml(emptyBook(), (sheet) => sheet.replace('</sheetData>', `${xml}</sheetData>`));
function bookOfParts(count) {
  const parts = unzipSync(emptyBook());
  for (let left = count - Object.keys(parts).length; left > 0; left--) parts[`extra/${left}.txt`] = strToU8('a');
  return zipSync(parts, { level: 0 });
}
const wideRows = (bytes) =>
  `${QUERY_HEADER},note${times(60, (row) => `\n${row},youtube,normal,7,a,b,c,${'n'.repeat(bytes / 60 - 99)}`).join('')}`.padEnd(
    bytes,
    '\n',
  );

const validate = (makeFile) => async (server, path) => {
  path ??= (await draftPackage(server)).path;
  const { status, bytes } = await server.call('POST', `${path}/queries:validate-import`, upload(makeFile()));
  return { status, text: bytes.toString() };
};
const migrate = (makeFile) =>
  post('/migration/directions', () =>
    JSON.stringify({
      dry_run: true,
      directions: { name: 'd', content_base64: Buffer.from(makeFile()).toString('base64') },
    }),
  );

const files = [
  trial(
    'import: 50 MB',
    200,
    /"valid_rows":60/,
    validate(() => wideRows(50 * MB)),
  ),
  trial(
    'import: 50 MB and a byte',
    413,
    /50 MB/,
    validate(() => wideRows(50 * MB + 1)),
  ),
  trial('import: 1 GB', 413, /50 MB/, async (server) => {
    const start = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n';
    const path = `${(await draftPackage(server)).path}/queries:validate-import`;
    return server.send('POST', path, gigabyte(start), { 'content-type': 'multipart/form-data; boundary=b' });
  }),
  trial(
    'import: 200,001 rows',
    413,
    /200000 rows/,
    validate(() => queryRows(200_001)),
  ),
  trial(
    'import: 25 million rows',
    413,
    /200000 rows/,
    validate(() => QUERY_HEADER + '\na'.repeat(25e6)),
  ),
  trial(
    'import: a row of 40 MB',
    400,
    /1 MB/,
    validate(() => `${QUERY_HEADER}\n${'a,'.repeat(20 * MB)}`),
  ),
  trial(
    'import: 5,000 parts',
    200,
    null,
    validate(() => bookOfParts(5000)),
  ),
  trial(
    'import: 5,001 parts',
    413,
    /5000 parts/,
    validate(() => bookOfParts(5001)),
  ),
  trial(
    'import: unpacks to 257 MB',
    413,
    /256 MB/,
    validate(() => bookWithXml(' '.repeat(257 * MB))),
  ),
  slowTrial('import: needs over 1 GB of heap', 413, /1024 MB/, validate(hugeSheet)),
  slowTrial('import: 19 at once', 429, /16 are waiting/, async (server) => {
    const [{ path }, file] = [await draftPackage(server), queryRows(8000)];
    return refusedOf(
      times(19, () => validate(() => file)(server, path)),
      1,
    );
  }),
  trial(
    'migration: a file of 45 MB',
    200,
    null,
    migrate(
      () => `direction_id,name,owner,note${times(60, (row) => `\n${row},n${row},o,${'n'.repeat(786_000)}`).join('')}`,
    ),
  ),
  trial('migration: a body of 1 GB', 413, /64 MB/, post('/migration/directions', gigabyte)),
  slowTrial('migration: needs over 1 GB of heap', 413, /1024 MB/, migrate(hugeSheet)),
  slowTrial('commit: 200,000 rows, then a bulk change of one more', 413, /200,000/, async (server) => {
    await importFile(server, await draftPackage(server), 'queries', queryRows(200_000));
    const change = () =>
      server.send('POST', '/sources:bulk-update', '{"filter":{},"changes":{"priority":"high"},"dry_run":true}');
    await publishedPackage(server, { queries: ['one more'] });
    return change();
  }),
];

/** Small on disk, but each row reaches to the last column that is read. */
function hugeSheet() {
  return bookWithXml(times(190_000, (row) => `<row r="${row + 3}"><c r="AMJ${row + 3}"><v>1</v></c></row>`).join(''));
}

const signIn = ({ send }, username, address) =>
  send('POST', '/session', JSON.stringify({ username, password: 'not the password' }), { 'x-forwarded-for': address });
const guesses = (limit, nameAndAddress) => async (server) => {
  for (let index = 0; index < limit; index++) {
    const answer = await signIn(server, ...nameAndAddress(index));
    if (answer.status !== 401) throw new Error(`Guess ${index + 1} got ${answer.status}`);
  }
  return signIn(server, ...nameAndAddress(limit));
};
// The addresses are only text in a header.
const signIns = [
  slowTrial(
    'sign-in: 6 guesses at a name from one address',
    429,
    /wrong/,
    guesses(5, () => ['a', '192.0.2.1']),
  ),
  slowTrial(
    'sign-in: 21 guesses at a name',
    429,
    /wrong/,
    guesses(20, (index) => ['b', `198.51.100.${index}`]),
  ),
  slowTrial(
    'sign-in: 51 guesses from one address',
    429,
    /wrong/,
    guesses(50, (index) => [`c${index}`, '192.0.2.2']),
  ),
  slowTrial('sign-in: 40 at once', 429, /at once/, (server) =>
    refusedOf(
      times(40, (index) => signIn(server, `d${index}`, `203.0.113.${index}`)),
      20,
    ),
  ),
];

const reportOf = (source, fields) => JSON.stringify(report(source, Date.now(), { run_id: randomUUID(), ...fields }));
const sized = (source, bytes) =>
  reportOf(source)
    .replace(/}$/, ',"note":"')
    .padEnd(bytes - 2, 'n') + '"}';
const listing = (count) => (source) => reportOf(source, { candidates: candidates(1, count, 4, Date.now()) });
const withSteps = (steps) => (source) =>
  reportOf(source, { candidates: [{ candidate_id: 'c', url: 'u', steps: 0 }] }).replace(
    '"steps":0',
    `"steps":${steps()}`,
  );
const fullRequest = (source) => times(8, () => `${sized(source, 8 * MB - 1)}\n`).join('');

const reports = [
  ['reports', '/worker/reports'],
  ['backfill', '/backfills?reason=limits'],
].flatMap(([kind, path]) => {
  const sending = (name, status, says, makeBody) =>
    trial(`${kind}: ${name}`, status, says, async (server) => {
      const { sources } = await publishedPackage(server, { queries: ['a'] });
      return server.send('POST', path, makeBody(sources[0]), NDJSON);
    });
  return [
    sending('5,000 candidates', 202, null, listing(5000)),
    sending('5,001 candidates', 413, /5000 candidates/, listing(5001)),
    sending('a report of 8 MB', 202, null, (source) => sized(source, 8 * MB)),
    sending('a report of 8 MB and a byte', 413, /8 MB/, (source) => sized(source, 8 * MB + 1)),
    sending('a request of 64 MB', 202, null, fullRequest),
    sending('a request of 64 MB and a byte', 413, /64 MB/, (source) => `${fullRequest(source)}\n`),
    sending('a request of 1 GB', 413, /64 MB/, () => gigabyte()),
    sending('an unknown field nested a million deep', 202, null, (source) =>
      reportOf({ ...source, source_id: 'unknown' }).replace(/}$/, `,"note":${nested(1e6)}}`),
    ),
    sending(
      '2.7 million empty steps',
      400,
      /steps/,
      withSteps(() => listOf('{}', 8 * MB - 1000)),
    ),
    sending('32 million lines', 400, /Line 1/, () => '1\n'.repeat(32 * MB)),
  ];
});

export const TRIALS = [...requests, ...queries, ...files, ...signIns, ...reports];
