import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CATCH_UP_CAP } from '../../core/catch-up.ts';
import { DAY, MINUTE } from '../../core/clock.ts';
import { checkWorker } from '../../server/commands/check-worker.ts';
import { openCrawler, startWorker } from '../../server/commands/start-worker.ts';
import { readWorkerConfig } from '../../server/commands/worker-config.ts';
import { runCli } from '../support/cli.ts';
import { publishedPackage } from '../support/packages.ts';
import {
  HOLLOW,
  IMAGE_BYTES,
  SIGNED_IN_COOKIES,
  tiktokVideos,
  usePlatforms,
  VIDEO_BYTES,
  youtubeVideos,
} from '../support/platforms/index.ts';
import { contentsOf, STREAMS } from '../support/platforms/streams.ts';
import { useService } from '../support/service.ts';
import { finishedRunsOf } from '../support/worker.ts';

const COOKIES = '# Netscape HTTP Cookie File\r\n.youtube.com\tTRUE\t/\tTRUE\t0\tVISITOR\tregular\r\n';
const PROXY_PASSWORD = `p"a's\\s #1`;

const overOneMb = (stream) => ({ ...stream, bytes: Buffer.alloc(2 ** 20 + 1) });
const { p1080, p720, p360, sound } = STREAMS;

const service = useService();
// The tests of repeated runs add to these between runs.
const topic = { videos: youtubeVideos('classic', 30, { day: '2020-01-01' }) };
const [films, shorts] = ['film', 'short'].map((name) => ({ videos: youtubeVideos(name, 120) }));
const clips = tiktokVideos(2300);
const flooder = { name: 'Flooder', videos: clips.slice(-150) };
const brittle = { id: 'brittle0000', title: 'Brittle', media: { status: 500 } };
const shaky = { videos: [brittle] };
const platforms = usePlatforms({
  searches: {
    topic,
    rich: { videos: youtubeVideos('rich', 130) },
    claimed: { videos: youtubeVideos('claim', 2) },
    heavy: {
      videos: [
        { id: 'shrinks0000', title: 'shrinks', streams: [overOneMb(p1080), p720, p360, sound] },
        { id: 'toolarge000', title: 'too large', streams: [overOneMb(p1080), overOneMb(p360), sound] },
      ],
    },
    puzzles: { videos: youtubeVideos('puzzle', 3, { hasChallenge: true }) },
    reposted: { videos: youtubeVideos('repost', 1) },
    blocked: { videos: youtubeVideos('half', 30), pages: { 2: { status: 429 } } },
  },
  channels: {
    '@courtside': {
      name: '场边 Court Side',
      tabs: {
        videos: {
          videos: [
            { id: 'good0000000', title: 'Best dunks' },
            { id: 'casino00000', title: 'Dunks, by Lucky Casino' },
            { id: 'blurry00000', title: 'Dunks on tape', height: 240 },
          ],
        },
      },
    },
    '@busy': { name: 'Busy', tabs: { videos: films, shorts } },
    '@shaky': { name: 'Shaky', tabs: { videos: shaky } },
    '@empty': { name: 'Nothing yet' },
    '@hollow': { name: 'Hollow', tabs: { videos: { videos: youtubeVideos('part', 30), pages: { 2: HOLLOW } } } },
  },
  tiktok: { dancer: { name: 'The Dancer', videos: tiktokVideos(1) }, flooder },
});

const youtubeAccount = (handle) => ({ url: `https://www.youtube.com/${handle}` });
const pathOf = (source) => `/${source.source_type === 'query' ? 'queries' : 'accounts'}/${source.source_id}`;

/** So that no later test's worker retries its failed tasks. */
async function packageForThisTest(sources) {
  const pack = await publishedPackage(service, sources);
  onTestFinished(() => service.ok('POST', `${pack.path}/pause`, { confirm: true }));
  return pack;
}

let workerCount = 0;

/** Lets a worker run each source of the package once, and gives the sources as they are then, each with its run. */
async function crawl(pack, variables = {}) {
  const { token } = await service.ok('POST', '/tokens', { name: `worker ${++workerCount}`, role: 'worker' });
  const env = {
    CRAWLBOOK_URL: service.url,
    CRAWLBOOK_TOKEN: token,
    CRAWLBOOK_DATA_DIR: platforms.folder,
    CRAWLBOOK_MEDIA: 'none',
    CRAWLBOOK_YT_DLP_GAP_SECONDS: '0',
    CRAWLBOOK_WORKER_GAP_SECONDS: '0',
    CRAWLBOOK_WORKER_POLL_SECONDS: '1',
    ...variables,
  };
  const config = readWorkerConfig(env, { ytDlp: platforms.ytDlpPath });
  // Any other yt-dlp would reach the live platforms.
  expect(config.ytDlp.path).toBe(platforms.ytDlpPath);
  const earlier = await service.list(`${pack.path}/task-runs`);
  const worker = await startWorker(config, service.clock, pino({ level: process.env.TEST_LOG_LEVEL ?? 'error' }));
  await finishedRunsOf(service, pack, earlier.length + pack.sources.length).finally(() => worker.stop());
  const runs = (await finishedRunsOf(service, pack)).filter(
    (run) => !earlier.some(({ run_id }) => run_id === run.run_id),
  );
  expect(runs).toHaveLength(pack.sources.length);
  const sources = [...(await service.list(`${pack.path}/queries`)), ...(await service.list(`${pack.path}/accounts`))];
  const isOf = (source) => (other) => other.source_id === source.source_id;
  return pack.sources.map((source) => ({ ...sources.find(isOf(source)), run: runs.find(isOf(source)) }));
}

test('videos are listed, filtered, downloaded and stored, with the cookies and through the proxy', async () => {
  const pack = await publishedPackage(service, {
    accounts: [youtubeAccount('@courtside'), { url: 'https://www.tiktok.com/@dancer', platform: 'tiktok' }],
  });
  const business_rules = { blacklist: { enabled: true, words: ['casino'] }, quality: { enabled: true } };
  await service.ok('PATCH', pack.path, { rules: { business_rules } });
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  const media = join(platforms.folder, 'media');
  const cookiesFile = join(platforms.folder, 'cookies.txt');
  await writeFile(cookiesFile, COOKIES);

  const [channel, dancer] = await crawl(pack, {
    CRAWLBOOK_MEDIA: media,
    CRAWLBOOK_COOKIES_FILE: cookiesFile,
    CRAWLBOOK_PROXY: platforms.origin.replace('//', `//me:${PROXY_PASSWORD.replace(/[\\ #]/g, encodeURIComponent)}@`),
  });

  expect(channel).toMatchObject({
    account_name: '场边 Court Side',
    run: {
      status: 'succeeded',
      candidate_count: 3,
      canonical_count: 3,
      business_pass_count: 1,
      download_success_count: 1,
      ingested_count: 1,
    },
  });
  expect(dancer).toMatchObject({ account_name: 'The Dancer', run: { status: 'succeeded', ingested_count: 1 } });
  const { stages } = await service.get(`${pathOf(channel)}/filter-breakdown`);
  expect(stages.flatMap(({ rules }) => rules).filter((rule) => rule.rejected_count > 0)).toMatchObject([
    { rule_id: 'blacklist', rule_version: '2', tried_count: 3, rejected_count: 1 },
    { rule_id: 'quality', rule_version: '2', tried_count: 2, rejected_count: 1 },
  ]);

  const files = (await readdir(media, { recursive: true })).filter((name) => name.endsWith('.mp4')).sort();
  expect(files).toEqual([
    expect.stringMatching(/^tiktok\/.*7600000000000000001\./),
    expect.stringMatching(/^youtube\/.*good0000000\./),
  ]);
  for (const file of files) expect(await readFile(join(media, file))).toEqual(VIDEO_BYTES);
  const [good] = await service.list(`/task-runs/${channel.run.run_id}/videos?status=ingested`);
  expect(good.media_bytes).toBe(VIDEO_BYTES.length);
  // Named by what it holds, though its address ends in .jpg.
  expect(good.thumbnail_ref).toBe(good.media_ref.replace('.mp4', '-thumbnail.png'));
  expect(await readFile(new URL(good.thumbnail_ref))).toEqual(IMAGE_BYTES);

  const { requests } = platforms;
  const askedAbout = new Set(requests.flatMap(({ body }) => body.videoId ?? []));
  expect(askedAbout).toEqual(new Set(['good0000000', 'casino00000', 'blurry00000']));
  for (const { host, headers } of requests) {
    expect(headers['proxy-authorization']).toBe(`Basic ${btoa(`me:${PROXY_PASSWORD}`)}`);
    expect(headers.cookie?.includes('VISITOR=regular') ?? false).toBe(host === 'www.youtube.com');
  }
  expect(await readFile(cookiesFile, 'utf8')).toBe(COOKIES);
});

test("a blocked video is not fetched, nor is a blocked author's, whom only its details may name", async () => {
  const block = (named) => service.ok('POST', '/blocked-videos', { ...named, reason: 'A claim', confirm: true });
  const outcomesOf = async (sources) => {
    platforms.requests.length = 0;
    const crawled = await crawl(await publishedPackage(service, sources), {
      CRAWLBOOK_MEDIA: join(platforms.folder, 'claimed'),
    });
    const videos = await service.list(`/task-runs/${crawled[0].run.run_id}/videos?status=all`);
    const fetched = (idOf) => [...new Set(platforms.requests.flatMap((request) => idOf(request) ?? []))];
    return {
      videos: videos.map(({ dropped_at: at, status }) => (at ? `${at.stage} ${at.reason_code}` : status)).sort(),
      read: fetched(({ body }) => body.videoId),
      downloaded: fetched(({ host, query }) => (host.startsWith('media.') ? query.get('id') : null)),
    };
  };
  const BLOCKED = 'canonicalized BLOCKED';

  await block({ url: 'https://youtu.be/claim000000' });
  const free = ['claim000001'];
  expect(await outcomesOf({ queries: ['claimed'] })).toEqual({
    videos: [BLOCKED, 'ingested'],
    read: free,
    downloaded: free,
  });

  const { items } = await block({ account_url: 'https://www.youtube.com/@CourtSide' });
  onTestFinished(() => service.ok('POST', '/blocked-videos:lift', { block_ids: [items[0].block_id], confirm: true }));
  expect(await outcomesOf({ queries: ['reposted'] })).toEqual({
    videos: [BLOCKED],
    read: ['repost00000'],
    downloaded: [],
  });
  const channel = { accounts: [youtubeAccount('@courtside')] };
  expect(await outcomesOf(channel)).toEqual({ videos: Array(3).fill(BLOCKED), read: [], downloaded: [] });
});

test('a video over the size limit is stored in a format that fits, and one without any is no yield', async () => {
  const [{ run }] = await crawl(await publishedPackage(service, { queries: ['heavy'] }), {
    CRAWLBOOK_MEDIA: join(platforms.folder, 'heavy'),
    CRAWLBOOK_MEDIA_MAX_MB: '1',
  });

  expect(run).toMatchObject({ status: 'succeeded', candidate_count: 2, business_pass_count: 1, ingested_count: 1 });
  const videos = await service.list(`/task-runs/${run.run_id}/videos?status=all`);
  const [stored, rejected] = videos.toSorted((one, other) => one.title.localeCompare(other.title));
  expect(stored).toMatchObject({ width: 1280, height: 720 });
  expect(contentsOf(fileURLToPath(stored.media_ref))).toBe('1280x720 with sound');
  expect(rejected).toMatchObject({ height: 1080, dropped_at: { stage: 'business_passed', reason_code: 'TOO_LARGE' } });
});

/** As on a machine without a JavaScript runtime or ffmpeg. */
async function signedInOnBareMachine() {
  const cookiesFile = join(platforms.folder, 'signed-in.txt');
  await writeFile(cookiesFile, SIGNED_IN_COOKIES);
  return {
    CRAWLBOOK_COOKIES_FILE: cookiesFile,
    CRAWLBOOK_YT_DLP_ARGS: '--no-js-runtimes --ffmpeg-location /nonexistent',
  };
}

test('with cookies and no JavaScript runtime, the run fails at its first video and says why', async () => {
  const pack = await packageForThisTest({ queries: ['puzzles'] });
  await service.ok('PATCH', pack.path, { rules: { business_rules: { quality: { enabled: true } } } });
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  platforms.requests.length = 0;

  const [source] = await crawl(pack, await signedInOnBareMachine());

  expect(source).toMatchObject({ schedule_period: 7, run: { status: 'failed', error_code: 'JS_CHALLENGE_FAILED' } });
  const [run] = await service.list(`/runs?source_id=${source.source_id}`);
  expect(run.error_message).toMatch(/JavaScript runtime \(Deno, or Node 22.*worker --check/);
  expect(new Set(platforms.requests.flatMap(({ body }) => body.videoId ?? []))).toEqual(new Set(['puzzle00000']));
});

test('worker --check says what to install and asks no platform, and start-up warns of the same', async () => {
  const env = { ...(await signedInOnBareMachine()), CRAWLBOOK_DATA_DIR: platforms.folder };
  platforms.requests.length = 0;

  const { code, stdout } = await runCli(service, ['worker', '--check', '--yt-dlp', platforms.ytDlpPath], { env });

  expect(code).toBe(1);
  expect(stdout).toMatch(/^FAIL +ffmpeg .*apt install ffmpeg/m);
  expect(stdout).toMatch(/^FAIL +JavaScript runtime .*every YouTube video fails.*Deno/m);
  expect(stdout).toMatch(/^ok +Cookies +2 valid, signed in/m);
  expect(stdout).toMatch(/^ok +Media store/m);
  expect(stdout).toMatch(/^ok +Server .*accepts the token/m);
  expect(stdout).not.toContain('secret');

  const warnings = [];
  const logger = pino({ level: 'warn' }, { write: (line) => warnings.push(JSON.parse(line).msg) });
  const config = readWorkerConfig({ ...env, CRAWLBOOK_TOKEN: 'unused' }, { ytDlp: platforms.ytDlpPath });
  await openCrawler(config, service.clock, logger);
  expect(warnings.join('\n')).toMatch(/^ffmpeg: Not found.*\nJavaScript runtime: Not found/m);
  expect(platforms.requests).toEqual([]);
});

test('the check passes a sound set-up, and fails a wrong token, address or store', async () => {
  const tokenOf = async (role) => (await service.ok('POST', '/tokens', { name: `check ${role}`, role })).token;
  const sound = { CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: await tokenOf('worker') };
  const failures = async (env, ytDlp = 'off') => {
    const variables = { CRAWLBOOK_MEDIA: 'none', CRAWLBOOK_LISTER_TIKTOK_QUERY: 'sh', ...sound, ...env };
    const findings = await checkWorker(variables, { ytDlp, dataDir: platforms.folder }, service.clock);
    return findings.flatMap(({ level, subject, text }) => (level === 'fail' ? `${subject}: ${text}` : [])).join('\n');
  };

  expect(await failures({ CRAWLBOOK_MEDIA: join(platforms.folder, 'media') }, platforms.ytDlpPath)).toBe('');
  for (const CRAWLBOOK_TOKEN of ['', 'wrong', await tokenOf('analyst')]) {
    expect(await failures({ CRAWLBOOK_TOKEN })).toMatch(/^Server: .*CRAWLBOOK_TOKEN.*worker role/);
  }
  expect(await failures({ CRAWLBOOK_URL: `${service.url}/api/v2` })).toMatch(/^Server: .*CRAWLBOOK_URL/);
  const underAFile = join(platforms.ytDlpPath, 'media');
  expect(await failures({ CRAWLBOOK_MEDIA: underAFile }, join(platforms.folder, 'absent'))).toMatch(
    /^Listers: yt-dlp is needed.*pipx install.*\nMedia store: .*CRAWLBOOK_MEDIA/,
  );
});

test('only a whole listing moves a period', async () => {
  const accounts = ['@empty', '@missing', '@hollow'].map(youtubeAccount);

  const [rich, empty, missing, hollow] = await crawl(await packageForThisTest({ queries: ['rich'], accounts }));

  expect(rich).toMatchObject({
    schedule_period: 5,
    run: { status: 'succeeded', candidate_count: 100, business_pass_count: 100, frequency_decision: 'sped_up' },
  });
  expect(empty).toMatchObject({
    schedule_period: 14,
    account_name: 'Nothing yet',
    run: { status: 'succeeded', candidate_count: 0, frequency_decision: 'slowed_down' },
  });
  const unmoved = { schedule_period: 7, consecutive_low_yield_runs: 0 };
  expect(missing).toMatchObject({ ...unmoved, run: { status: 'failed', error_code: 'NOT_FOUND' } });
  expect(hollow).toMatchObject({ ...unmoved, run: { status: 'failed', error_code: 'INCOMPLETE_LISTING' } });
});

describe('a repeated run', () => {
  async function firstRun(sources, variables) {
    const pack = await packageForThisTest(sources);
    const [{ run }] = await crawl(pack, variables);
    async function again(laterVariables) {
      service.clock.advance(MINUTE);
      platforms.requests.length = 0;
      await service.ok('POST', `${pathOf(pack.sources[0])}/run`);
      return (await crawl(pack, laterVariables))[0].run;
    }
    return { pack, run, again };
  }

  test('searches for what is new, unless the package chooses relevance', async () => {
    const { pack, run, again } = await firstRun({ queries: ['topic'] });
    const searched = () => [...new Set(platforms.requests.flatMap(({ body }) => body.query ?? []))];
    const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
    topic.videos.push(...youtubeVideos('fresh', 3, { day: dayOf(run.started_at) }));

    expect(await again()).toMatchObject({ candidate_count: 3, ingested_count: 3 });
    expect(searched()).toEqual([`after:${dayOf(Date.parse(run.started_at) - DAY)} topic`]);

    await service.ok('PATCH', pack.path, { rules: { search_mode: 'relevance' } });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
    expect(await again()).toMatchObject({ candidate_count: 33, ingested_count: 0 });
    expect(searched()).toEqual(['topic']);
  });

  test("takes a whole burst from a channel's tab, and stops early at known videos", async () => {
    const { run, again } = await firstRun({ accounts: [youtubeAccount('@busy')] });
    expect(run).toMatchObject({ candidate_count: 100 });

    // A known video stays on top, as a premiere does.
    shorts.videos.splice(1, 0, ...youtubeVideos('burst', 250));
    films.videos.unshift(...youtubeVideos('late', 2));
    expect(await again()).toMatchObject({ candidate_count: 263, ingested_count: 252, is_listing_capped: false });

    shorts.videos.shift();
    expect(await again()).toMatchObject({ status: 'succeeded', candidate_count: 10, ingested_count: 0 });
    // The stand-in's pages hold 20, so each tab takes one further page.
    expect(platforms.requests.filter(({ body }) => body.continuation)).toHaveLength(2);
  });

  test('reads past pinned videos up to the cap, and says that it hit it', async () => {
    const { again } = await firstRun({ accounts: [{ url: 'https://www.tiktok.com/@flooder', platform: 'tiktok' }] });
    flooder.videos.splice(3, 0, ...clips.slice(0, CATCH_UP_CAP + 50));

    const capped = await again();
    expect(capped).toMatchObject({ candidate_count: CATCH_UP_CAP, ingested_count: 1997, is_listing_capped: true });
    const query = `SELECT run_id FROM task_run WHERE is_listing_capped`;
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual([[capped.run_id]]);

    expect(await again({ CRAWLBOOK_YT_DLP_GAP_SECONDS: '0.2' })).toMatchObject({
      candidate_count: 5,
      is_listing_capped: false,
    });
    expect(platforms.requests.filter(({ path }) => path.includes('item_list'))).toHaveLength(1);
  });

  test('tries a failed download again, though the listing stops above it', async () => {
    const storing = { CRAWLBOOK_MEDIA: join(platforms.folder, 'shaky'), CRAWLBOOK_WORKER_RETRIES: '0' };
    // In the library already, so they need no download.
    shaky.videos.unshift(...youtubeVideos('rich', 8));
    await firstRun({ queries: ['rich'] });
    const { run, again } = await firstRun({ accounts: [youtubeAccount('@shaky')] }, storing);
    expect(run).toMatchObject({ status: 'succeeded', business_pass_count: 9, asset_write_count: 8 });

    delete brittle.media;
    const retried = await again(storing);
    expect(retried).toMatchObject({ candidate_count: 6, ingested_count: 1 });
    expect(await service.list(`/task-runs/${retried.run_id}/videos?status=ingested`)).toMatchObject([
      { title: 'Brittle', media_bytes: VIDEO_BYTES.length },
    ]);
  });
});

test('a 429 on the second page fails the run and rests the platform, but does not slow the source', async () => {
  const [blocked] = await crawl(await publishedPackage(service, { queries: ['blocked'] }));

  expect(blocked).toMatchObject({
    schedule_period: 7,
    consecutive_low_yield_runs: 0,
    run: { status: 'failed', error_code: 'RATE_LIMITED', candidate_count: 0 },
  });
  expect(platforms.requests.filter(({ body }) => body.query === 'blocked')).toHaveLength(2);
  const youtube = (await service.list('/platforms')).find(({ platform }) => platform === 'youtube');
  expect(Date.parse(youtube.cooldown_until)).toBeGreaterThan(service.clock.now().getTime());
});
