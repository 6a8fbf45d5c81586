import { expect, test } from 'vitest';
import { STAGES } from '../../core/vocabulary.ts';
import { readReport } from '../../infra/log/read-report.ts';
import { toJsonLines, toReportRow } from '../../warehouse/write/store-reports.ts';
import { EVERY_FIELD } from '../support/reports.ts';

const run = {
  run_id: 'r-1',
  revision: 2,
  package_id: 'p',
  source_type: 'query',
  source_id: 's',
  status: 'filtered',
  started_at: '2026-12-20T09:00:00+08:00',
};
const candidate = {
  candidate_id: 'c',
  url: 'https://youtu.be/aaaaaaaaaaa',
  title: '扣篮 "10"',
  published_at: '0001-01-01T00:00:00Z',
  fetched_at: '2026-12-20T01:00:00Z',
  steps: [
    { stage: 'canonicalized', result: 'pass', processed_at: '2026-12-20T09:00:10+08:00' },
    { stage: 'business_passed', result: 'pass', rule_id: 'quality', processed_at: '2026-12-20T01:00:11.123456Z' },
  ],
};

const step = (stage, more = {}) => ({ stage, result: 'pass', processed_at: '2026-12-20T01:00:12Z', ...more });
const written = (url, index) => ({ candidate_id: `c${index}`, url, steps: STAGES.map((stage) => step(stage)) });
const listed = { ...run, finished_at: '2026-12-20T09:02:00.5+08:00', candidates: [candidate] };
const counts = { candidate_count: 3, asset_write_count: 1 };
const withEveryField = {
  ...candidate,
  author: 'A \\ B \u2028 🏀',
  published_at: '2026-12-01T08:00:00-05:00',
  media_ref: 's3://videos/a.mp4',
  steps: [
    step('canonicalized'),
    step('business_passed', { rule_id: 'length', rule_version: '3' }),
    step('downloaded', { result: 'reject', reason_code: 'TIMEOUT', retry_count: 2 }),
  ],
};
const urls = [
  'https://www.youtube.com/watch?v=aaaaaaaaaaa&t=5',
  'youtube.com/shorts/bbbbbbbbbbb',
  'https://www.tiktok.com/@someone/video/7300000000000000001',
  'https://www.instagram.com/reel/Cabcdefghij/',
];
const rejected = {
  candidate_id: 'x',
  url: 'https://example.com/a',
  steps: [step('canonicalized', { result: 'reject' })],
};

// Each id was computed by the first release.
const RELEASED_IDS = [
  ['candidates', listed, '2377258965229736696'],
  ['every field of a candidate', { ...run, candidates: [withEveryField] }, '4449340660903689588'],
  ['writes on each platform', { ...run, status: 'succeeded', candidates: urls.map(written) }, '11324480896378665446'],
  [
    'addresses of no video',
    { ...run, candidates: [rejected, { candidate_id: 'y', url: '', steps: [] }] },
    '11013013774261172557',
  ],
  [
    'text that cannot be stored',
    { ...run, candidates: [{ ...candidate, title: 'a\0b\ud800' }] },
    '4956657029177820066',
  ],
  ['no candidates', { ...run, source_type: 'account', candidates: [] }, '138928345393161180'],
  ['some counts', { ...run, counts }, '8917870596766308354'],
  [
    'all counts',
    { ...run, counts: { ...counts, canonical_count: 3, business_pass_count: 2, download_success_count: 1 } },
    '5613195075728422826',
  ],
  [
    'a failure',
    { ...run, status: 'failed', error_code: 'BLOCKED', finished_at: '0001-01-01T00:00:00Z' },
    '5531698140110553904',
  ],
  ['a voided run', { ...run, status: 'voided', revision: 3 }, '11646865381002166590'],
];

const idOf = (report) =>
  toReportRow(readReport(Buffer.from(JSON.stringify(report))).report, { package_id: 'p' }, {}).report_id;

// With another id, a report that is stored already would be held as a conflict when it is sent again.
test.for(RELEASED_IDS)('a report with %s has the id under which earlier releases stored it', ([, report, id]) => {
  expect(idOf(report)).toBe(id);
});

test('an id does not depend on what is stored beside the canonical form', () => {
  const { report } = readReport(Buffer.from(JSON.stringify(listed)));
  const widened = { ...report, packed: { ...report.packed, columns: '{"candidate_languages":["zh"]}' } };
  const row = toReportRow(widened, { package_id: 'p', task_id: 't' }, { origin: 'backfill', batch_id: 'b' });
  expect(JSON.parse(toJsonLines([row]))).toMatchObject({
    candidate_languages: ['zh'],
    task_id: 't',
    report_id: idOf(listed),
  });
});

test('an id does not depend on spelling, on other fields or on who named the package', () => {
  const respelled = {
    ...Object.fromEntries(Object.entries(listed).reverse()),
    package_id: null,
    started_at: '2026-12-20 01:00:00 UTC',
    account_name: 'Someone',
    candidates: [{ ...candidate, author: null, ...EVERY_FIELD }],
    error_message: 'Slow',
    log_url: 'https://logs.example/1',
  };
  expect(idOf(respelled)).toBe(idOf(listed));
});

test('optional fields are kept up to their limits, and beyond them are cut or unknown', () => {
  const kept = (fields) => {
    const { packed } = readReport(
      Buffer.from(JSON.stringify({ ...run, candidates: [{ ...candidate, ...fields }] })),
    ).report;
    return Object.fromEntries(Object.entries(JSON.parse(packed.optional)).map(([name, [value]]) => [name, value]));
  };
  const text = (length) => 'a'.repeat(length);
  const most = { author_id: text(256), description: text(5000), width: 1e6, age_limit: 255, view_count: 1e15 };
  expect(kept(most)).toEqual(most);
  expect(kept({ author_id: text(257), width: 1e6 + 1, age_limit: 256, view_count: 1e15 + 1 })).toEqual({});
  expect(kept({ description: `${text(4999)}🏀` })).toEqual({ description: `${text(4999)}…` });
  expect(kept({ tags: [text(4990), text(20), 'lost'] }).tags).toEqual([text(4990), `${text(9)}…`]);

  const many = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`name${at}`, text(1001)]));
  const { attributes } = kept({ attributes: { [text(101)]: 'a', rank: 3, ...many } });
  expect(Object.entries(attributes)).toEqual(
    Object.keys(many)
      .slice(0, 50)
      .map((name) => [name, `${text(1000)}…`]),
  );
});

test('a report may begin with a byte order mark, and is refused if it is not UTF-8', () => {
  const text = JSON.stringify(listed);
  expect(readReport(Buffer.from(`\uFEFF${text}`))).toEqual(readReport(Buffer.from(text)));
  const bytes = Buffer.from(text);
  bytes[bytes.indexOf('扣')] = 0xff;
  expect(readReport(bytes).fault).toMatchObject({ code: 'MALFORMED', cause: { code: 'NOT_JSON' } });
});
