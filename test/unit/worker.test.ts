import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { CrawlbookError } from '../../client/index.ts';
import { systemClock } from '../../core/clock.ts';
import { countRun } from '../../core/report/funnel.ts';
import { digestReport, parseReport } from '../../core/report/parse-report.ts';
import { findQualityFault } from '../../core/report/report-checks.ts';
import { STAGES } from '../../core/vocabulary.ts';
import { openCrawler } from '../../server/commands/start-worker.ts';
import { readWorkerConfig } from '../../server/commands/worker-config.ts';
import { toCandidates, toEntry } from '../../worker/candidates.ts';
import { openSpool } from '../../worker/spool.ts';
import { createPacer } from '../../worker/waiting.ts';
import { videoFailureOf } from '../../worker/yt-dlp/failures.ts';
import { filesIn, scratchFolder, until, urlOf } from '../support/worker.ts';

const logger = pino({ level: 'silent' });
const AT = '2026-03-10T04:00:00.000Z';
const reportOf = (run_id, revision = 1, candidates = []) => ({
  ...{ run_id, revision, candidates },
  ...{ source_type: 'query', source_id: 'q', status: 'succeeded', started_at: AT },
});

describe('settings', () => {
  const read = (env, flags) => readWorkerConfig({ CRAWLBOOK_TOKEN: 'secret', ...env }, flags);
  const S3 = { CRAWLBOOK_S3_ACCESS_KEY_ID: 'id', CRAWLBOOK_S3_SECRET_ACCESS_KEY: 'secret' };

  test('are read from variables, which flags win over', () => {
    const env = {
      ...S3,
      CRAWLBOOK_MEDIA: 's3://videos/raw/2026',
      CRAWLBOOK_S3_ENDPOINT: 'http://127.0.0.1:8333',
      CRAWLBOOK_WORKER_CONCURRENCY: '9',
      CRAWLBOOK_WORKER_GAP_SECONDS: 'TikTok=0.5, 3',
      CRAWLBOOK_WORKER_ID: ' ',
      CRAWLBOOK_LISTER_TIKTOK_QUERY: '["python3", "my search.py"]',
    };
    expect(read(env, { concurrency: 'youtube=4' })).toMatchObject({
      url: 'http://127.0.0.1:3000',
      media: { bucket: 'videos', prefix: 'raw/2026/' },
      settings: { concurrency: { youtube: 4, tiktok: 2 }, gapMs: { youtube: 3000, tiktok: 500 } },
      commands: [{ platform: 'tiktok', source_type: 'query', argv: ['python3', 'my search.py'] }],
    });
  });

  test.each([
    [{}, { youtube: 14_400, tiktok: 0 }],
    [{ CRAWLBOOK_WORKER_GAP_SECONDS: 'tiktok=9' }, { youtube: 14_400, tiktok: 0 }],
    [{ CRAWLBOOK_WORKER_GAP_SECONDS: '2' }, { youtube: 0, tiktok: 0 }],
    [
      { CRAWLBOOK_WORKER_GAP_SECONDS: '2', CRAWLBOOK_WORKER_EXTRACTIONS_PER_HOUR: '600' },
      { youtube: 6000, tiktok: 6000 },
    ],
  ])("keep under YouTube's limit for guests, unless they choose a pace: %j", (env, extractionGapMs) => {
    expect(read(env).settings).toMatchObject({ extractionGapMs });
  });

  test.each([
    ['CRAWLBOOK_TOKEN', ''],
    ['CRAWLBOOK_URL', 'http://user:secret@127.0.0.1'],
    ['CRAWLBOOK_PROXY', 'user:secret@127.0.0.1:8080'],
    ['CRAWLBOOK_MEDIA', 'gs://videos'],
    ['CRAWLBOOK_WORKER_CONCURRENCY', 'vimeo=2'],
    ['CRAWLBOOK_WORKER_CONCURRENCY', '0'],
    ['CRAWLBOOK_WORKER_SERVES', 'youtube'],
    ['CRAWLBOOK_LISTER_TIKTOK_QUERY', 'search --key "secret"'],
    ['CRAWLBOOK_LISTER_TIKTOK_SEARCH', 'search'],
  ])('refuse %s=%s by name, without repeating it', (name, value) => {
    expect(() => read({ [name]: value })).toThrow(new RegExp(`^${name} (?!.*secret)`));
  });

  test('have no default for the address or keys of a bucket', () => {
    expect(() => read({ CRAWLBOOK_MEDIA: 's3://videos', AWS_ACCESS_KEY_ID: 'id' })).toThrow(
      /CRAWLBOOK_S3_ENDPOINT must be set.*CRAWLBOOK_S3_ACCESS_KEY_ID must be set/,
    );
  });

  test('need yt-dlp unless commands list and no media is stored', async ({ onTestFinished }) => {
    const { PATH } = process.env;
    process.env.PATH = scratchFolder();
    onTestFinished(() => void (process.env.PATH = PATH));
    const open = (env) => openCrawler(read({ CRAWLBOOK_LISTER_TIKTOK_QUERY: '/bin/sh', ...env }), systemClock, logger);
    await expect(open({})).rejects.toThrow('pipx install');
    expect(await open({ CRAWLBOOK_MEDIA: 'none' })).toMatchObject({ listers: [{ platform: 'tiktok' }], fetcher: null });
    await expect(
      open({ CRAWLBOOK_MEDIA: 'none', CRAWLBOOK_YT_DLP: 'off', CRAWLBOOK_WORKER_SERVES: 'instagram:query' }),
    ).rejects.toThrow('Set CRAWLBOOK_LISTER_INSTAGRAM_QUERY');
  });

  test("need a lister's program to be there", async () => {
    const open = (CRAWLBOOK_LISTER_TIKTOK_QUERY) =>
      openCrawler(
        read({ CRAWLBOOK_LISTER_TIKTOK_QUERY, CRAWLBOOK_MEDIA: 'none', CRAWLBOOK_YT_DLP: 'off' }),
        systemClock,
        logger,
      );
    expect((await open('sh search.sh')).listers).toHaveLength(1);
    for (const command of ['pyhton3 search.py', './package.json']) {
      await expect(open(command)).rejects.toThrow('CRAWLBOOK_LISTER_TIKTOK_QUERY names a program that is missing');
    }
  });
});

test.each([
  ['[TikTok] 1: Your IP address is blocked from accessing this post', 'ACCESS_DENIED'],
  ['unable to download video data: HTTP Error 403: Forbidden', 'ACCESS_DENIED'],
  ['[youtube] id: The uploader has not made this video available in your country', 'RESTRICTED_ACCESS'],
  ['[youtube] id: Sign in to confirm your age. Use --cookies', 'RESTRICTED_ACCESS'],
  ['[youtube] id: Sign in to confirm you’re not a bot. Use --cookies', 'RATE_LIMITED'],
  ['[youtube] id: This live event will begin in 3 hours.', 'LIVE_STREAM'],
  ['[Instagram] id: There is no video in this post', 'NO_CONTENT_URL'],
  ['unable to write data: [Errno 28] No space left on device', 'STORAGE_ERROR'],
])('yt-dlp\'s "%s" about a video is %s', (words, code) => {
  expect(videoFailureOf({ status: 1, stderr: `ERROR: ${words}\n` }, { address: urlOf('id') }).code).toBe(code);
});

test('the worst listing still makes a report that the server takes, with every outcome', () => {
  const text = `\ud800\0${'篮'.repeat(1000)}`;
  const rule = { stage: 'business_passed', result: 'pass', processed_at: AT, rule_id: 'game_exclusion' };
  const entries = Array.from({ length: 5000 }, (_, index) => {
    const url = index % 2 ? `${urlOf(`v${index}`)}&x=${text}` : text;
    const published_at = ['yesterday', '0001-01-01T00:00:00Z', '2026-02-31T00:00:00Z'][index % 3];
    const entry = toEntry({ url, title: text, author: text, published_at }, AT);
    const passed = [...STAGES.map((stage) => ({ stage, result: 'pass', processed_at: AT })), ...Array(7).fill(rule)];
    return {
      ...entry,
      steps: entry.assetKey ? passed : [{ stage: 'canonicalized', result: 'reject', processed_at: AT }],
    };
  });
  const { report, fault } = parseReport(Buffer.from(JSON.stringify(reportOf('run', 1, toCandidates(entries)))));
  expect(fault).toBeUndefined();
  expect(findQualityFault(digestReport(report), new Date(AT), undefined)).toBeNull();
  expect(countRun(report)).toMatchObject({ candidate_count: 5000, canonical_count: 2500, asset_write_count: 2500 });
});

test('the pacer lets one caller through, and holds the next until its turn or its abort', async () => {
  const pace = createPacer(3_600_000);
  const stop = new AbortController();
  await pace(stop.signal);
  const second = pace(stop.signal);
  setTimeout(() => stop.abort(new Error('stopped')), 20);
  await expect(second).rejects.toThrow('stopped');
});

describe('the spool', () => {
  function spoolIn(folder, answer = () => null) {
    const sent = [];
    const report = async ({ run_id, revision }) => {
      const status = answer(run_id);
      if (status) throw new CrawlbookError({ status, code: 'REFUSED', message: 'Refused' });
      sent.push(`${run_id}.${revision}`);
    };
    return openSpool({ folder, client: { report }, retryMs: 1, logger }).then((spool) => ({ ...spool, sent }));
  }

  test('keeps the order across a restart, and sends what was kept for a crash unless it was replaced', async () => {
    const folder = scratchFolder();
    const first = await spoolIn(folder, () => 401);
    for (const id of ['z', 'a']) {
      await first.send(reportOf(id, 1));
      await first.keepForCrash(reportOf(id, 2));
    }
    await first.send(reportOf('z', 3));
    await first.close(1000);

    const second = await spoolIn(folder);
    await second.close(60_000);
    expect(second.sent).toEqual(['z.1', 'a.1', 'z.3', 'a.2']);
    expect(filesIn(folder)).toEqual([]);
  });

  test('puts aside what is refused for good or damaged, and goes on', async () => {
    const folder = scratchFolder();
    let outages = 2;
    const spool = await spoolIn(folder, (id) => (id === 'bad' ? 400 : outages-- > 0 && 503));
    writeFileSync(join(folder, 'outbox', '0-damaged.json'), '{"run_id":');
    await spool.send(reportOf('bad'));
    await spool.send(reportOf('good'));
    await until(() => spool.sent.length > 0);
    await spool.close(1000);
    expect(spool.sent).toEqual(['good.1']);
    expect(filesIn(folder)).toEqual(['refused/0-damaged.json', 'refused/000000000001-bad.json']);
  });
});
