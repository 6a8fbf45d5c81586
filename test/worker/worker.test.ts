import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { pino } from 'pino';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../core/clock.ts';
import { startWorker } from '../../server/commands/start-worker.ts';
import { readWorkerConfig } from '../../server/commands/worker-config.ts';
import { CrawlError } from '../../worker/crawler.ts';
import { provisionStorage } from '../support/adapters.ts';
import { COMMAND } from '../support/cli.ts';
import { createClient } from '../support/client.ts';
import { publishedPackage } from '../support/packages.ts';
import { IMAGE_BYTES } from '../support/platforms/index.ts';
import { useService } from '../support/service.ts';
import {
  fakeCrawler,
  filesIn,
  finishedRunsOf,
  gateTo,
  hang,
  scratchFolder,
  until,
  urlOf,
  videos,
} from '../support/worker.ts';

// The spawned commands go by the real time, which must not be in the service's future.
const service = useService({ start: new Date(Date.now() + HOUR).toISOString() });
let token;
beforeAll(async () => void ({ token } = await service.ok('POST', '/tokens', { name: 'worker', role: 'worker' })));

const QUICK = {
  CRAWLBOOK_WORKER_GAP_SECONDS: '0',
  CRAWLBOOK_WORKER_POLL_SECONDS: '0.1',
  CRAWLBOOK_WORKER_RETRY_SECONDS: '0.01',
  CRAWLBOOK_WORKER_GRACE_SECONDS: '0',
};
const NEEDS_DETAILS = { quality: { enabled: true, when_unknown: 'reject' } };
const fail = (code) => Promise.reject(new CrawlError(code, 'Refused by the test'));

async function published(queries, business_rules) {
  const pack = await publishedPackage(service, { queries });
  if (business_rules) {
    await service.ok('PATCH', pack.path, { rules: { business_rules } });
    await service.ok('POST', `${pack.path}/publish`, { confirm: true });
  }
  onTestFinished(async () => {
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    // Past any cool-down of the platform.
    service.clock.advance(HOUR);
  });
  return pack;
}

async function work(crawler, env = {}) {
  const folder = env.CRAWLBOOK_DATA_DIR ?? scratchFolder();
  const base = { CRAWLBOOK_URL: service.url, CRAWLBOOK_TOKEN: token, CRAWLBOOK_DATA_DIR: folder, ...QUICK };
  const logs = [];
  const logger = pino({}, { write: (line) => logs.push(line) });
  const worker = await startWorker(readWorkerConfig({ ...base, ...env }), service.clock, logger, crawler);
  onTestFinished(() => worker.stop().catch(() => {}));
  return { ...worker, folder, logged: (text) => until(() => logs.some((line) => line.includes(text))) };
}

const finishedRuns = (pack, count) => finishedRunsOf(service, pack, count);

const listed = (run) => service.list(`/task-runs/${run.run_id}/videos?status=all`);
const outcomes = async (run) =>
  (await listed(run)).map((video) => `${video.title}: ${video.dropped_at?.reason_code ?? video.status}`).sort();

async function downloadStep(run, title) {
  const { candidate_id } = (await listed(run)).find((video) => video.title === title);
  const { steps } = await service.get(`/task-runs/${run.run_id}/videos/${candidate_id}`);
  return steps.find(({ stage }) => stage === 'downloaded');
}

async function runAgain(pack) {
  service.clock.advance(MINUTE);
  await service.ok('POST', `/queries/${pack.sources[0].source_id}/run`);
}

describe('a run', () => {
  test('goes from the listing to stored media, and the next finds nothing new', async () => {
    const pack = await published(['dunks'], { ...NEEDS_DETAILS, blacklist: { enabled: true, words: ['casino'] } });
    const tries = (name) => crawler.calls.download.filter((other) => other === name).length;
    const crawler = fakeCrawler({
      list: () => [
        ...videos('good', 'casino', 'blurry', 'private', 'removed', 'flaky', 'huge', 'slow'),
        { url: `https://youtu.be/${urlOf('good').slice(-11)}`, title: 'again' },
        { url: 'https://www.youtube.com/@someone', title: 'channel' },
      ],
      details: (name) =>
        ({ private: () => fail('ACCESS_DENIED'), removed: () => fail('NOT_FOUND') })[name]?.() ?? {
          width: 1920,
          height: name === 'blurry' ? 240 : 1080,
        },
      download: (name, signal) =>
        (name === 'huge' && fail('TOO_LARGE')) ||
        (name === 'slow' && (tries(name) === 1 ? fail('TIMEOUT') : hang(signal))) ||
        (name === 'flaky' && tries(name) === 1 && fail('NETWORK_ERROR')),
    });
    const { folder } = await work(crawler, {
      CRAWLBOOK_DOWNLOAD_TIMEOUT_SECONDS: '8',
      CRAWLBOOK_WORKER_RETRIES: '1',
    });

    const [run] = await finishedRuns(pack);
    expect(run).toMatchObject({ status: 'succeeded', candidate_count: 10, business_pass_count: 4, ingested_count: 2 });
    expect(await outcomes(run)).toEqual([
      'again: DUPLICATE_IN_RUN',
      'blurry: LOW_RESOLUTION',
      'casino: BLACKLISTED',
      'channel: NO_CONTENT_URL',
      'flaky: ingested',
      'good: ingested',
      'huge: TOO_LARGE',
      'private: ACCESS_DENIED',
      'removed: NOT_FOUND',
      'slow: TIMEOUT',
    ]);
    expect(crawler.calls.details).not.toContain('casino');
    expect(crawler.calls.download).toEqual(['good', 'flaky', 'flaky', 'huge', 'slow', 'slow']);
    expect(await downloadStep(run, 'flaky')).toMatchObject({ result: 'pass', retry_count: 1 });
    const { media_ref, media_bytes } = (await listed(run)).find(({ title }) => title === 'good');
    expect(media_bytes).toBe('video good'.length);
    const blurry = (await listed(run)).find(({ title }) => title === 'blurry');
    expect(blurry).toMatchObject({ width: 1920, height: 240, view_count: null, media_bytes: null });
    expect(readFileSync(new URL(media_ref), 'utf8')).toBe('video good');
    expect(filesIn(join(folder, 'media'))).toHaveLength(2);
    expect(filesIn(join(folder, 'worker', 'tmp'))).toEqual([]);

    await runAgain(pack);
    const [next] = await finishedRuns(pack, 2);
    expect(await outcomes(next)).toEqual(expect.arrayContaining(['good: ALREADY_WRITTEN', 'flaky: ALREADY_WRITTEN']));
  });

  test('keeps a video whose thumbnail fails, and tells another package of a stored one', async () => {
    const thumbnails = {
      pictured: () => IMAGE_BYTES,
      refused: () => fail('RATE_LIMITED'),
      page: () => '<html>',
      vast: () => Buffer.concat([IMAGE_BYTES], 5 * 1024 * 1024 + 1),
    };
    const names = Object.keys(thumbnails);
    const crawler = fakeCrawler({ list: () => videos(...names), thumbnail: (name) => thumbnails[name]() });
    const { folder, logged } = await work(crawler);

    for (const query of ['stores them', 'finds them stored']) {
      const [run] = await finishedRuns(await published([query]));
      expect(run).toMatchObject({ status: 'succeeded', ingested_count: 4 });
      const stored = (await listed(run)).map((video) => [video.title, [video.media_bytes, video.thumbnail_ref]]);
      expect(Object.fromEntries(stored)).toEqual({
        pictured: [14, expect.stringMatching(/-thumbnail\.png$/)],
        refused: [13, null],
        page: [10, null],
        vast: [10, null],
      });
    }
    expect(crawler.calls.download).toEqual(names);
    expect(filesIn(join(folder, 'media'))).toHaveLength(5);
    await logged('It is not an image.');
  });

  test.each([
    ['a rate limit', (name) => (name === 'b0' ? {} : fail('RATE_LIMITED')), 'RATE_LIMITED'],
    ['every video being refused', () => fail('ACCESS_DENIED'), 'VIDEOS_REFUSED'],
    ['every video being unavailable', () => fail('NOT_FOUND'), 'VIDEOS_REFUSED'],
    ['refusals from some point on', (_, call) => (call <= 3 ? {} : fail('ACCESS_DENIED')), 'RATE_LIMITED'],
    ['a lost network', (name) => (name === 'b0' ? {} : fail('NETWORK_ERROR')), 'NETWORK_ERROR'],
  ])('fails on %s while fetching details, and does not slow its source', async (_, answer, error_code) => {
    const pack = await published(['blocked'], NEEDS_DETAILS);
    const crawler = fakeCrawler({
      list: () => videos('b0', 'b1', 'b2', 'b3', 'b4'),
      details: (name) => answer(name, crawler.calls.details.length),
    });
    await work(crawler);
    expect(await finishedRuns(pack)).toMatchObject([{ status: 'failed', error_code, candidate_count: 0 }]);
    expect(await service.get(`/queries/${pack.sources[0].source_id}`)).toMatchObject({ schedule_period: 7 });
  });

  test('that is blocked while downloading fails, and keeps what it stored', async () => {
    const pack = await published(['half']);
    const crawler = fakeCrawler({
      list: () => videos('h1', 'h2', 'h3'),
      download: (n) => n === 'h2' && fail('RATE_LIMITED'),
    });
    await work(crawler);
    const [run] = await finishedRuns(pack);
    expect(run).toMatchObject({ status: 'failed', error_code: 'RATE_LIMITED' });
    const query = `SELECT error_message FROM task_run WHERE run_id = '${run.run_id}'`;
    expect((await service.ok('POST', '/sql', { query })).rows).toEqual([[expect.stringMatching(/\w/)]]);
    expect(await outcomes(run)).toEqual(['h1: ingested', 'h2: RATE_LIMITED', 'h3: RATE_LIMITED']);
    expect(crawler.calls.download).toEqual(['h1', 'h2']);
  });

  test('fails when downloads fail in a row, unless each video has a reason of its own', async () => {
    const failures = {
      ten: Array(12).fill('ACCESS_DENIED'),
      last: [null, 'TIMEOUT', 'TIMEOUT', 'TIMEOUT'],
      broken: ['TIMEOUT', 'TIMEOUT', null, 'TIMEOUT', 'TIMEOUT'],
      own: ['RESTRICTED_ACCESS', 'LIVE_STREAM', 'NO_CONTENT_URL', 'NOT_FOUND'].flatMap((code) => [code, code]),
    };
    const pack = await published(Object.keys(failures));
    const crawler = fakeCrawler({
      list: ({ query_text }) => videos(...failures[query_text].map((_, place) => `${query_text}-${place}`)),
      download(name) {
        const [query, place] = name.split('-');
        return failures[query][place] && fail(failures[query][place]);
      },
    });
    await work(crawler, { CRAWLBOOK_WORKER_RETRIES: '0', CRAWLBOOK_WORKER_CONCURRENCY: '4' });
    const runs = await finishedRuns(pack, 4);
    expect(runs.map((run) => `${run.source_label} ${run.error_code} ${run.ingested_count}`).sort()).toEqual([
      'broken null 1',
      'last TIMEOUT 1',
      'own null 0',
      'ten VIDEOS_REFUSED 0',
    ]);
    expect(crawler.calls.download.filter((name) => name.startsWith('ten'))).toHaveLength(10);
  });

  test('fails when its listing takes too long, or its media cannot be stored', async () => {
    const pack = await published(['endless', 'homeless']);
    const media = scratchFolder();
    const crawler = fakeCrawler({
      list: (task, signal) => (task.query_text === 'endless' ? hang(signal) : videos('s1', 's2')),
      download: () => writeFileSync(join(media, 'youtube'), 'A file, where a folder belongs'),
    });
    await work(crawler, { CRAWLBOOK_MEDIA: media, CRAWLBOOK_LIST_TIMEOUT_SECONDS: '0.1' });
    const runs = await finishedRuns(pack, 2);
    const runOf = (label) => runs.find((run) => run.source_label === label);
    expect(runOf('endless')).toMatchObject({ status: 'failed', error_code: 'TIMEOUT' });
    expect(runOf('homeless')).toMatchObject({ error_code: 'STORAGE_ERROR', download_success_count: 1 });
    expect(await outcomes(runOf('homeless'))).toEqual(['s1: STORAGE_ERROR', 's2: STORAGE_ERROR']);
  });

  test('without media counts its videos, which a storing worker fetches only when told to', async () => {
    const results = [];
    for (const env of [{ CRAWLBOOK_MEDIA: 'none' }, {}, { CRAWLBOOK_FETCH_MISSING_MEDIA: 'on' }]) {
      const pack = await published(['light']);
      const crawler = fakeCrawler({ list: () => videos('meta') });
      const worker = await work(crawler, env);
      const [run] = await finishedRuns(pack);
      await worker.stop();
      results.push([run.ingested_count, (await downloadStep(run, 'meta')).reason_code, crawler.calls.download.length]);
    }
    expect(results).toEqual([
      [1, 'METADATA_ONLY', 0],
      [1, 'ALREADY_STORED', 0],
      [1, null, 1],
    ]);
  });
});

describe('the worker', () => {
  test('makes no extraction before its turn', async () => {
    await published(['paced']);
    const crawler = fakeCrawler({ list: () => videos('waiting') });
    await work(crawler, { CRAWLBOOK_WORKER_EXTRACTIONS_PER_HOUR: '1' });
    await until(() => crawler.calls.list.length > 0);
    await delay(1000);
    expect(crawler.calls.download).toEqual([]);
  });

  test('leases what it serves and has room for, and fetches a shared video once', async () => {
    const others = [
      { text: 'dance', platform: 'tiktok' },
      { text: 'unserved', platform: 'instagram' },
    ];
    const pack = await published(['one', 'two', 'three', ...others]);
    let go;
    const started = new Promise((resolve) => (go = resolve));
    const crawler = fakeCrawler({ platforms: ['youtube', 'tiktok'], list: () => started.then(() => videos('shared')) });
    await work(crawler, { CRAWLBOOK_WORKER_CONCURRENCY: '1,youtube=2' });

    await until(() => crawler.calls.list.length === 3);
    expect(crawler.calls.list.map(({ platform }) => platform)).toEqual(['youtube', 'youtube', 'tiktok']);
    go();
    expect((await finishedRuns(pack, 4)).map((run) => run.asset_write_count)).toEqual([1, 1, 1, 1]);
    expect(crawler.calls.list).toHaveLength(4);
    expect(crawler.calls.download).toEqual(['shared']);
  });

  test('keeps reports through an outage and its own restart', async () => {
    const pack = await published(['outage']);
    const gate = await gateTo(service.url);
    const crawler = fakeCrawler({ list: () => videos('kept'), download: gate.cut });
    gate.cut();
    const first = await work(crawler, { CRAWLBOOK_URL: gate.url });
    await first.logged('Cannot reach crawlbook');
    gate.mend();
    await first.logged('The run succeeded');
    await first.stop();
    const outbox = join(first.folder, 'worker', 'spool', 'outbox');
    expect(JSON.parse(readFileSync(join(outbox, filesIn(outbox).at(-1)))).status).toBe('succeeded');

    const second = await work(crawler, { CRAWLBOOK_URL: gate.url, CRAWLBOOK_DATA_DIR: first.folder });
    await second.logged('wait on disk');
    gate.mend();
    expect(await finishedRuns(pack)).toMatchObject([{ status: 'succeeded', ingested_count: 1 }]);
    await until(() => filesIn(outbox).length === 0);
  });

  test('renews its lease, and on losing it reports what was done', async () => {
    const pack = await published(['lost']);
    const crawler = fakeCrawler({
      list: () => videos('l1', 'l2'),
      download: (name, signal) => name === 'l2' && hang(signal),
    });
    const { folder } = await work(crawler, { CRAWLBOOK_WORKER_LEASE_SECONDS: '1' });
    await until(() => crawler.calls.download.length === 2);
    await until(() => filesIn(join(folder, 'worker', 'spool', 'outbox')).length === 0);
    const expiry = async () => {
      const query = 'SELECT lease_expires_at FROM run_lease WHERE run_id = $1';
      return (await service.context.db.query({ text: query, values: [crawler.calls.list[0].run_id] }))[0]
        .lease_expires_at;
    };
    const before = await expiry();
    service.clock.advance(500);
    await until(async () => (await expiry()) !== before);

    service.clock.advance(2000);
    const [run] = await finishedRuns(pack);
    expect(run).toMatchObject({ status: 'failed', error_code: 'LEASE_EXPIRED' });
    expect(await outcomes(run)).toEqual(['l1: ingested', 'l2: WORKER_STOPPED']);
  });

  test('stops a run that is cancelled, and keeps what it stored without calling it a failure', async () => {
    const pack = await published(['cancelled']);
    const crawler = fakeCrawler({
      list: () => videos('k1', 'k2'),
      download: (name, signal) => name === 'k2' && hang(signal),
    });
    await work(crawler, { CRAWLBOOK_WORKER_LEASE_SECONDS: '1' });
    await until(() => crawler.calls.download.length === 2);
    await service.ok('POST', `/runs/${crawler.calls.list[0].run_id}/cancel`, { confirm: true });

    const counted = async () => (await service.sync(), await service.list(`${pack.path}/task-runs`))[0];
    await until(async () => (await counted())?.revision === 2);
    expect(await outcomes(await counted())).toEqual(['k1: ingested', 'k2: WORKER_STOPPED']);
    expect(await service.list(`/runs?package_id=${pack.id}`)).toMatchObject([
      { status: 'cancelled', error_code: null },
    ]);
  });

  test('on stopping finishes what it can within the grace period, and hands back the rest', async () => {
    const pack = await published(['brief', 'long']);
    let finish;
    const stopping = new Promise((resolve) => (finish = resolve));
    const crawler = fakeCrawler({
      list: (task) => (task.query_text === 'brief' ? videos('brief') : videos('done', 'stuck')),
      download: (name, signal) =>
        name === 'stuck' ? hang(signal) : name === 'brief' && stopping.then(() => delay(50, null, { signal })),
    });
    const worker = await work(crawler, { CRAWLBOOK_WORKER_GRACE_SECONDS: '10' });
    await until(() => crawler.calls.download.length === 3);
    await Promise.all([worker.stop(), finish()]);
    expect(filesIn(join(worker.folder, 'worker'))).toEqual(['crawlbook.lock']);
    const codes = (await finishedRuns(pack, 2)).map(
      (run) => `${run.source_label} ${run.error_code} ${run.ingested_count}`,
    );
    expect(codes.sort()).toEqual(['brief null 1', 'long WORKER_STOPPED 1']);

    // With no backoff: the clock has not moved.
    const successor = fakeCrawler({ list: () => videos('done', 'stuck') });
    await work(successor);
    await finishedRuns(pack, 3);
    expect(successor.calls.download).toEqual(['stuck']);
  });

  test('says so when its token, its address or its folder is wrong', async () => {
    const crawler = fakeCrawler({ list: () => [] });
    const failing = async (env) => (await work(crawler, env)).finished;
    await expect(failing({ CRAWLBOOK_TOKEN: 'cbk_wrong' })).rejects.toThrow('The server refused CRAWLBOOK_TOKEN');
    await expect(failing({ CRAWLBOOK_URL: `${service.url}/elsewhere` })).rejects.toThrow('(CRAWLBOOK_URL)');
    const { folder } = await work(crawler);
    await expect(failing({ CRAWLBOOK_DATA_DIR: folder })).rejects.toThrow('another crawlbook process is using it');
  });
});

describe('the command', () => {
  const lister = (script) => ({
    CRAWLBOOK_YT_DLP: 'off',
    CRAWLBOOK_MEDIA: 'none',
    CRAWLBOOK_LISTER_YOUTUBE_QUERY: JSON.stringify([process.execPath, '-e', script]),
  });

  function launch(args, env) {
    const child = spawn(process.execPath, [...COMMAND, ...args], {
      env: { ...QUICK, ...env },
    });
    const run = { child, output: '', ended: once(child, 'close').then(([code]) => code) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
    onTestFinished(() => void child.kill('SIGKILL'));
    return run;
  }

  test('on SIGTERM ends its lister and hands the task back', async () => {
    const pack = await published(['signalled']);
    const folder = scratchFolder();
    const [pidFile, cookiesFile, tempFolder] = ['pid', 'cookies', 'worker/tmp'].map((name) => join(folder, name));
    writeFileSync(cookiesFile, '');
    // As `kill -9` leaves it.
    mkdirSync(tempFolder, { recursive: true });
    writeFileSync(join(tempFolder, 'left-over'), '');
    const run = launch(['worker', '--url', service.url, '--data-dir', folder], {
      ...lister(`fs.writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setTimeout(() => {}, 60_000)`),
      CRAWLBOOK_TOKEN: token,
      CRAWLBOOK_COOKIES_FILE: cookiesFile,
      CRAWLBOOK_PROXY: 'http://user:proxy-password@127.0.0.1:9',
    });
    const pid = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')));
    expect(filesIn(tempFolder)).toEqual([expect.stringMatching(/\/cookies\.txt$/)]);
    run.child.kill('SIGTERM');
    expect(await run.ended, run.output).toBe(0);
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
    expect(run.output).not.toMatch(new RegExp(`${token}|proxy-password`));

    await work(fakeCrawler({ list: () => [] }));
    expect(await finishedRuns(pack)).toMatchObject([{ status: 'succeeded', attempt: 2 }]);
  });

  test('serve --worker crawls with no token made for it', async () => {
    const storage = await provisionStorage();
    onTestFinished(storage.dispose);
    const run = launch(['serve', '--worker', '--port', '0', '--data-dir', storage.config.dataDir], {
      ...lister(`console.log(JSON.stringify({ url: '${urlOf('builtin')}' }))`),
    });
    const [, url, setupToken] = await until(() => /(http:\S+)\/setup#token=(\S+)\n/.exec(run.output));
    const visitor = createClient(url);
    const { headers } = await visitor.call('POST', '/setup', {
      token: setupToken,
      username: 'ada',
      password: 'a long password',
    });
    const cookie = headers
      .getSetCookie()
      .map((line) => line.split(';')[0])
      .join('; ');
    const issued = await visitor.call('POST', '/tokens', { name: 'test', role: 'admin' }, { cookie });
    const admin = createClient(url, issued.body.token);

    const pack = await publishedPackage(admin, { queries: ['built in'] });
    expect(await finishedRunsOf(admin, pack)).toMatchObject([{ status: 'succeeded', ingested_count: 1 }]);
    expect(await admin.list('/tokens')).toMatchObject([{ name: 'test' }]);
    run.child.kill('SIGTERM');
    expect(await run.ended, run.output).toBe(0);
    expect(run.output).not.toMatch(/"level":"(warn|error)"/);
  });
});
