import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { videoFactsSchema } from '../../core/business-rules/video-facts.ts';
import { businessDayOf } from '../../core/calendar.ts';
import { parseReport } from '../../core/report/parse-report.ts';
import { findContentFault } from '../../core/report/report-checks.ts';
import { readRecords } from '../../ingest/backfills/read-records.ts';
import { candidate, report } from '../support/reports.ts';

const sample = (name) => fileURLToPath(new URL(`../fixtures/backfill/${name}`, import.meta.url));

async function recordsOf(path) {
  const records = [];
  for await (const record of readRecords(path)) records.push(record);
  return records;
}

const plain = (key, value) => (value && key.endsWith('_at') ? Date.parse(value) : (value ?? undefined));
const reportsOf = async (path) =>
  (await recordsOf(path)).map(({ bytes }) => JSON.parse(JSON.stringify(parseReport(bytes).report, plain)));

async function folderOf(files) {
  const folder = await mkdtemp(join(tmpdir(), 'crawlbook-test-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}
const fileOf = async (content) => join(await folderOf({ file: content }), 'file');

describe('a time in a report', () => {
  const source = { package_id: 'p', source_type: 'query', source_id: 's' };
  const NOON = '2026-12-10T12:00:00+08:00';
  const parse = (overrides) => parseReport(Buffer.from(JSON.stringify({ ...report(source, NOON), ...overrides })));

  test.each([
    '2026-12-10T20:30:00+0800',
    '2026-12-10 20:30:00+08:00',
    '2026-12-10 20:30:00.000000+08',
    '2026-12-10 20:30:00 +0800',
    '2026-12-10 20:30:00 +0800 CST',
    '2026-12-10 12:30:00 UTC',
    '2026-12-10t12:30:00z',
    '2026-12-10T20:30+08:00[Asia/Singapore]',
    '2026-12-10T07:00:00,0-0530',
    '2026/12/10 20:30:00 GMT+8',
    '20261210T203000+0800',
    'Thu, 10 Dec 2026 20:30:00 +0800',
    'Thu, 10 Dec 2026 12:30:00 GMT',
  ])('%s is read', (started_at) => {
    expect(new Date(parse({ started_at }).report.started_at).toISOString()).toBe('2026-12-10T12:30:00.000Z');
  });

  test.each([
    '2026-12-10T20:30:00',
    '2026-12-10 20:30:00',
    '2026-12-10 20:30:00 CST',
    '2026-12-10',
    '2026-12-10+08:00',
    '2026-12-10 20:30:00+25:00',
    '2026-02-30 20:30:00+08:00',
    '10/12/2026 20:30:00 +0800',
    '2030:00+08:00',
    '20:30:00+08:00',
    1796905800,
  ])('%s is refused, with the value and an example', (started_at) => {
    expect(parse({ started_at }).fault).toMatchObject({
      field: 'started_at',
      reason: `Expected a time with an offset, such as 2026-12-20T09:00:00+08:00, but got ${JSON.stringify(started_at)}`,
    });
  });

  test.each(['2026-12-01', '20261201'])('%s in published_at is that day, from a lister too', (published_at) => {
    const { candidates } = parse({ candidates: [{ ...candidate(1, 4, NOON), published_at }] }).report;
    expect(businessDayOf(new Date(candidates[0].published_at))).toBe('2026-12-01');
    expect(videoFactsSchema.parse({ url: 'x', published_at }).published_at).toBe(candidates[0].published_at);
  });

  test('a TikTok photo post that passed holds its whole run', () => {
    const photo = { ...candidate(2, 4, NOON), url: 'https://www.tiktok.com/@sample/photo/7300000000000000002' };
    const parsed = parse({ candidates: [candidate(1, 4, NOON), photo] }).report;
    expect(findContentFault(parsed)).toMatchObject({ code: 'NO_CONTENT_URL' });
  });
});

describe('a file of reports', () => {
  test.each(['sample.ndjson.zst', 'sample-int96.parquet', 'sample-partitioned'])('%s reads whole', async (name) => {
    expect(await reportsOf(sample(name))).toEqual(await reportsOf(sample('sample.ndjson')));
  });

  test("INT96 times are UTC from Spark's writer, and refused where they may have had no zone", async () => {
    const [first] = await reportsOf(sample('sample.ndjson'));
    expect(await reportsOf(sample('sample-int96-spark.parquet'))).toEqual([first]);
    for (const name of ['sample-int96-no-zone.parquet', 'sample-int96-bare.parquet']) {
      await expect(recordsOf(sample(name)), name).rejects.toThrow('started_at holds times without a time zone');
    }
  });

  test.each(['parquet', 'arrow'])(
    'in %s, numbers are ids, dates are days, and other columns may be anything',
    async (kind) => {
      expect(await reportsOf(sample(`sample-export.${kind}`))).toMatchObject([
        {
          run_id: '1001',
          revision: 2,
          candidates: [{ candidate_id: '4611686018427387905', published_at: Date.parse('2026-02-01') }],
        },
      ]);
    },
  );

  const video = { candidate_id: '1', url: 'https://youtu.be/aaaaaaaaaaa', steps: [] };

  test.each(['map.parquet', 'map.arrow', 'struct.parquet', 'struct.arrow'])(
    'optional fields are read, with attributes as a %s',
    async (name) => {
      const [{ log_url, candidates }] = await reportsOf(sample(`sample-fields-${name}`));
      const known = { author_id: '4611686018427387905', duration_seconds: 61.5, view_count: 2 ** 40, is_live: false };
      expect(log_url).toBe('https://logs.example/1');
      expect(candidates).toEqual([
        { ...video, ...known, tags: ['扣篮'], attributes: { region: 'SG' } },
        { ...video, candidate_id: '2' },
      ]);
    },
  );

  test.each(['parquet', 'arrow'])('in %s, an optional field of another type is unknown', async (kind) => {
    const [{ log_url, candidates }] = await reportsOf(sample(`sample-fields-mistyped.${kind}`));
    expect([log_url, candidates]).toEqual([undefined, [video]]);
  });

  test.each(['parquet', 'arrow'])('in %s, a duration in microseconds is read as its seconds', async (kind) => {
    const [{ candidates }] = await reportsOf(sample(`sample-fields-duration.${kind}`));
    expect(candidates).toEqual([{ ...video, duration_seconds: 61.5 }]);
  });

  test('Zstandard is refused when cut short, and other archives by their name', async () => {
    const cut = (await readFile(sample('sample.ndjson.zst'))).subarray(0, -20);
    await expect(recordsOf(await fileOf(cut))).rejects.toThrow('unexpected EOF');
    await expect(recordsOf(await fileOf('PK\x03\x04'))).rejects.toThrow('packed with zip');
  });
});

describe('a folder of reports', () => {
  test('is read in order, with the fields that its folders name, and without markers', async () => {
    const folder = await folderOf({
      'package_id=a%2Fb/day=2/part-0.json.gz': gzipSync('{"run_id":"3"}'),
      'package_id=a%2Fb/day=1/part-0.json': '{"run_id":"1"}\n\nbroken',
      'package_id=__HIVE_DEFAULT_PARTITION__/part-0.json': '{"run_id":"0"}',
      'package_id=a%2Fb/.part-0.json.crc': 'crc',
      '_temporary/part-0.json': '{}',
      _SUCCESS: 'done',
    });
    const records = await recordsOf(folder);
    expect(records.map(({ number, place, bytes }) => [number, place, bytes.toString()])).toEqual([
      [1, 'package_id=__HIVE_DEFAULT_PARTITION__/part-0.json, line 1', '{"run_id":"0"}'],
      [2, 'package_id=a%2Fb/day=1/part-0.json, line 1', '{"package_id":"a/b","run_id":"1"}'],
      [4, 'package_id=a%2Fb/day=1/part-0.json, line 3', 'broken'],
      [5, 'package_id=a%2Fb/day=2/part-0.json.gz, line 1', '{"package_id":"a/b","run_id":"3"}'],
    ]);
    expect(records.at(-1).progress).toBe(1);
  });

  test('is refused when it is a Delta table, whose removed rows are still in its files', async () => {
    const folder = await folderOf({ '_delta_log/0.json': '{}', 'part-0.json': '{}' });
    await expect(recordsOf(folder)).rejects.toThrow('Export it as plain Parquet');
  });
});
