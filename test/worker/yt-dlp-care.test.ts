// How the worker spares the platform, notices a ban and explains a failure, with the real yt-dlp.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../core/clock.ts';
import { startWorker } from '../../server/commands/start-worker.ts';
import { readWorkerConfig } from '../../server/commands/worker-config.ts';
import { publishedPackage } from '../support/packages.ts';
import { usePlatforms, youtubeVideos } from '../support/platforms/index.ts';
import { useService } from '../support/service.ts';
import { filesIn, finishedRunsOf, scratchFolder } from '../support/worker.ts';

const BAN = "Video unavailable. This content isn't available.";
const servedOnce = {
  id: 'once0000000',
  title: 'Once',
  get refusal() {
    return extracted().length > 1 ? BAN : undefined;
  },
};
const expiring = {
  id: 'expiring000',
  title: 'Expiring',
  get media() {
    return extracted().filter((id) => id === this.id).length === 1 ? { status: 403 } : undefined;
  },
};

const service = useService();
const platforms = usePlatforms({
  searches: {
    banned: { videos: youtubeVideos('ban', 100, { refusal: BAN }) },
    turning: { videos: [servedOnce, ...youtubeVideos('turn', 1, { refusal: BAN })] },
    gone: { videos: [...youtubeVideos('here', 1), ...youtubeVideos('gone', 2, { refusal: BAN })] },
    mixed: {
      videos: [
        { id: 'clean000000', title: 'Slot receiver', translatedTitle: 'Casino receiver' },
        { id: 'casino00000', title: 'Casino dunks', translatedTitle: 'Lucky dunks' },
        { id: 'blurry00000', title: 'On tape', height: 240 },
        { id: 'adults00000', title: 'Late', isForAdults: true },
        { id: 'large000000', title: 'Large', media: { bytes: Buffer.alloc(1024 * 1024 + 1) } },
      ],
    },
    paced: { videos: [...youtubeVideos('paced', 1), expiring] },
    refused: { pages: { 1: { status: 403 } } },
  },
});

const extracted = () => platforms.requests.flatMap(({ path, query }) => (path === '/watch' ? query.get('v') : []));

async function publish(pack, business_rules) {
  await service.ok('PATCH', pack.path, { rules: { business_rules, search_mode: 'relevance' } });
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });
}

async function packageOf(query, rules = {}) {
  const pack = await publishedPackage(service, { queries: [query] });
  await publish(pack, rules);
  onTestFinished(async () => {
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    service.clock.advance(2 * HOUR);
  });
  return { ...pack, sourcePath: `/queries/${pack.sources[0].source_id}`, folder: scratchFolder() };
}

let token;

/** Lets a new worker run the package's Query once. */
async function crawl(pack, variables = {}) {
  token ??= (await service.ok('POST', '/tokens', { name: 'worker', role: 'worker' })).token;
  const earlier = await service.list(`${pack.path}/task-runs`);
  service.clock.advance(MINUTE);
  if (earlier.length > 0) await service.ok('POST', `${pack.sourcePath}/run`);
  platforms.requests.length = 0;
  const env = {
    CRAWLBOOK_URL: service.url,
    CRAWLBOOK_TOKEN: token,
    CRAWLBOOK_DATA_DIR: pack.folder,
    CRAWLBOOK_YT_DLP_GAP_SECONDS: '0',
    CRAWLBOOK_WORKER_GAP_SECONDS: '0',
    CRAWLBOOK_WORKER_POLL_SECONDS: '2',
    ...variables,
  };
  const config = readWorkerConfig(env, { ytDlp: platforms.ytDlpPath });
  const logs = [];
  const worker = await startWorker(config, service.clock, pino({}, { write: (line) => logs.push(line) }));
  await finishedRunsOf(service, pack, earlier.length + 1).finally(() => worker.stop());
  const [run, ...others] = await finishedRunsOf(service, pack);
  expect(others).toHaveLength(earlier.length);
  const videos = await service.list(`/task-runs/${run.run_id}/videos?status=all`);
  const outcomes = Object.fromEntries(videos.map((one) => [one.title, one.dropped_at?.reason_code ?? one.status]));
  return { run, videos, outcomes, logs };
}

describe('a ban', () => {
  test.each([
    ['downloads', 'banned', {}, 5],
    ['details, after a video that was served', 'turning', { quality: { enabled: true } }, 3],
  ])('during %s fails the run early, rests the platform and leaves the period', async (_, query, rules, asked) => {
    const pack = await packageOf(query, rules);
    const { run } = await crawl(pack);

    expect(run).toMatchObject({ status: 'failed', error_code: 'RATE_LIMITED', asset_write_count: 0 });
    expect(extracted()).toHaveLength(asked);
    expect(await service.get(pack.sourcePath)).toMatchObject({ schedule_period: 7, consecutive_low_yield_runs: 0 });
    expect(await service.list(`${pack.path}/frequency-events`)).toEqual([]);
    const youtube = (await service.list('/platforms')).find(({ platform }) => platform === 'youtube');
    expect(Date.parse(youtube.cooldown_until)).toBeGreaterThan(service.clock.now().getTime());
  });

  test('is not suspected of two videos that are gone, though the words are the same', async () => {
    const { run, videos } = await crawl(await packageOf('gone'));
    expect(run).toMatchObject({ status: 'succeeded', ingested_count: 1 });
    expect(videos.flatMap((video) => video.dropped_at?.reason_code ?? [])).toEqual(['NOT_FOUND', 'NOT_FOUND']);
  });
});

test('words are sought in original titles, and what was rejected for good is not read again', async () => {
  const rules = {
    blacklist: { enabled: true, words: ['casino'], search_in: ['title'] },
    quality: { enabled: true },
    access: { enabled: true, reject_age_restricted: true },
  };
  const pack = await packageOf('mixed', rules);
  const small = { CRAWLBOOK_MEDIA_MAX_MB: '1' };
  const rejected = {
    'Casino dunks': 'BLACKLISTED',
    'On tape': 'LOW_RESOLUTION',
    Late: expect.stringMatching(/RESTRICTED/),
    Large: 'TOO_LARGE',
  };
  expect((await crawl(pack, small)).outcomes).toEqual({ ...rejected, 'Slot receiver': 'ingested' });
  expect(extracted()).toHaveLength(5);

  const second = await crawl(pack, small);
  expect(extracted()).toEqual(['adults00000']);
  expect(second.outcomes).toMatchObject(rejected);
  expect(second.run).toMatchObject({ candidate_count: 5, business_pass_count: 0 });
  const blurry = second.videos.find(({ title }) => title === 'On tape');
  expect(blurry).toMatchObject({ height: 240, dropped_at: { stage: 'business_passed', rule_id: 'quality' } });

  expect((await crawl(pack)).outcomes).toMatchObject({ ...rejected, Large: 'ingested' });
  expect(extracted()).toEqual(['adults00000', 'large000000']);

  await publish(pack, { ...rules, access: { enabled: false } });
  await crawl(pack, { CRAWLBOOK_MEDIA: 'none' });
  expect(extracted()).toEqual(['casino00000', 'blurry00000', 'adults00000']);
}, 300_000);

test('details, download and thumbnail share one extraction, unless its addresses have expired', async () => {
  const pack = await packageOf('paced', { quality: { enabled: true } });
  const { videos } = await crawl(pack);

  expect(videos).toMatchObject(Array(2).fill({ status: 'ingested', thumbnail_ref: expect.any(String) }));
  expect(extracted()).toEqual(['paced000000', 'expiring000', 'expiring000']);
  expect(filesIn(join(pack.folder, 'worker', 'tmp'))).toEqual([]);
});

test("a failed run's message ends with yt-dlp's error output, without secrets", async () => {
  const pack = await packageOf('refused');
  const cookiesFile = join(pack.folder, 'cookies.txt');
  // yt-dlp quotes a line that has spaces for tabs.
  await writeFile(cookiesFile, '# Netscape HTTP Cookie File\n.youtube.com TRUE / TRUE 0 SID cookie-s3cret\n');
  const { run, logs } = await crawl(pack, {
    CRAWLBOOK_COOKIES_FILE: cookiesFile,
    CRAWLBOOK_PROXY: platforms.origin.replace('//', '//crawler:proxy-s3cret@'),
    CRAWLBOOK_YT_DLP_ARGS: '--add-headers X-Pass:header-s3cret',
  });

  const [{ error_message }] = await service.list(`/runs?source_id=${run.source_id}`);
  expect(error_message).toMatch(/^.*403.*\n\n[^]*cookie file entry \[hidden\][^]*ERROR: .*403/);
  expect(error_message + logs.join('')).not.toContain('s3cret');
});
