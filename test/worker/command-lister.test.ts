import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { commandLister } from '../../worker/command-lister.ts';
import { errorMessageOf } from '../../worker/run-program.ts';

const TASK = {
  platform: 'tiktok',
  source_type: 'query',
  query_text: '--x $(echo y) "篮球"\n',
  published_after: '2026-03-09T08:00:00+08:00',
};
const CANDIDATE = '{"url":"https://www.tiktok.com/@a/video/1"}';
const folder = mkdtempSync(join(tmpdir(), 'crawlbook-lister-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const list = (argv, { limit = 10, catchUp, access, signal = new AbortController().signal } = {}) =>
  commandLister(argv, access)(TASK, limit, signal, catchUp);
const shell = (script, ...args) => ['sh', '-c', script, 'sh', ...args];
const printing = (output, after = '') => shell(`printf %s "$1"; ${after}`, output);
const node = (script) => [process.execPath, '-e', script];

test('the command gets the task, a private copy of the cookies, and none of our secrets', async () => {
  for (const name of ['CRAWLBOOK_TOKEN', 'DATABASE_URL', 'AWS_SECRET_ACCESS_KEY']) vi.stubEnv(name, 'ours');
  vi.stubEnv('LISTER_KEY', 'theirs');
  const cookiesFile = join(folder, 'cookies.txt');
  writeFileSync(cookiesFile, '\uFEFF# Netscape HTTP Cookie File\r\n', 'utf16le');
  const echo = node(`
    const task = JSON.parse(fs.readFileSync(0));
    const seen = { task, env: process.env, cookies: fs.readFileSync(task.cookies_file, 'utf8') };
    console.log(JSON.stringify({ url: 'x', title: JSON.stringify(seen) }));`);

  const { videos } = await list(echo, { access: { cookiesFile, proxy: 'http://127.0.0.1:1' } });

  const { task, env, cookies } = JSON.parse(videos[0].title);
  expect(task).toMatchObject({ ...TASK, limit: 10, proxy: 'http://127.0.0.1:1' });
  expect(cookies).toBe('# Netscape HTTP Cookie File\n');
  expect(existsSync(task.cookies_file)).toBe(false);
  expect(env.LISTER_KEY).toBe('theirs');
  expect(Object.values(env)).not.toContain('ours');
});

test('a command that lists newest first is read until known videos, and any other up to the limit', async () => {
  const known = (...ids) => ({ known: new Set(ids.map((id) => `tiktok:${id}`)), cap: 50 });
  const counting = (first) =>
    node(`
      const { catch_up_limit } = JSON.parse(fs.readFileSync(0));
      console.log('${first}');
      for (let id = 1; id <= catch_up_limit; id++) console.log(JSON.stringify({ url: 'https://www.tiktok.com/@a/video/' + id }));
      ${first && 'setInterval(() => {}, 1000);'}`);
  const outcome = async (catchUp, first = '{"is_newest_first":true}') => {
    const { videos, isCapped } = await list(counting(first), { catchUp });
    return [videos.length, isCapped];
  };

  expect(await outcome(known(1, 2, 3, 31, 32, 33, 34, 35, 36))).toEqual([35, false]);
  // The other known videos were deleted, and the backlog is not wanted.
  expect(await outcome(known(4, 5))).toEqual([10, false]);
  expect(await outcome(known(49, 50, 51))).toEqual([50, false]);
  expect(await outcome(known(1))).toEqual([50, true]);
  expect(await outcome(known(1), '')).toEqual([10, undefined]);
});

test('candidates are kept up to the limit, however the lines end', async () => {
  const output = `\uFEFF${CANDIDATE}\r\n\r\n${CANDIDATE}\n${CANDIDATE}\n{"account_name":"舞者"}`;
  const video = JSON.parse(CANDIDATE);
  expect(await list(printing(output), { limit: 2 })).toEqual({ videos: [video, video], accountName: '舞者' });
  expect(await list(printing(''))).toEqual({ videos: [] });
});

test('a candidate may have a thumbnail and attributes, and wrong ones fail no listing', async () => {
  const known = { url: 'x', thumbnail_url: 'https://images.example/a.jpg', attributes: { region: 'SG' } };
  const lines = [known, { url: 'y', thumbnail_url: 7, attributes: ['SG'] }].map((line) => JSON.stringify(line));
  const { videos } = await list(printing(lines.join('\n')));
  expect(videos).toEqual([known, { url: 'y', thumbnail_url: null, attributes: null }]);
});

test.each([
  [
    'its own code',
    printing(`${CANDIDATE}\n{"error_code":"RATE_LIMITED","error_message":"Slow"}`),
    /^RATE_LIMITED Slow/,
  ],
  ['an unknown code', printing('{"error_code":"OOPS"}'), /^CRAWLER_ERROR Line 1 .*error_code/],
  ['an exit after candidates', printing(CANDIDATE, 'exit 3'), /^INCOMPLETE_LISTING The lister ended with 3/],
  ['a signal', printing(CANDIDATE, 'kill -KILL $$'), /^INCOMPLETE_LISTING .*SIGKILL/],
  ['an exit at once', shell('echo "via http://me:p@ss@proxy" >&2; exit 1'), /^CRAWLER_ERROR .*via http:\/\/proxy$/],
  ['a log line', printing(`${CANDIDATE}\nDone`), /^CRAWLER_ERROR Line 2 .*not JSON/],
  ['a wrong type', printing('{"url":"x","view_count":"9"}'), /^CRAWLER_ERROR Line 1 .*view_count/],
  ['a name on a candidate', printing('{"url":"x","account_name":"A"}'), /^CRAWLER_ERROR Line 1 .*url/],
  ['an endless line', shell('yes | tr -d "\\n"'), /^CRAWLER_ERROR .*line longer than 1 MiB/],
  ['endless lines', ['yes', ' '.repeat(50_000)], /^CRAWLER_ERROR .*more than 64 MiB/],
  ['a missing program', [join(folder, 'absent')], /^CRAWLER_ERROR Cannot start .*ENOENT/],
])('%s fails the listing', async (_, argv, expected) => {
  const outcome = await list(argv).then(JSON.stringify, ({ code, message }) => `${code} ${message}`);
  expect(outcome).toMatch(expected);
});

test('the message of a failure ends with the error output, and holds no secret', async () => {
  vi.stubEnv('LISTER_KEY', 's3cret-variable');
  const cookiesFile = join(folder, 'signed-in.txt');
  writeFileSync(cookiesFile, '#HttpOnly_.tiktok.com\tTRUE\t/\tTRUE\t0\tsid\ts3cret-jar\n');
  const script = join(folder, 'leaky.sh');
  const leaks = [
    'sent s3cret-jar, s3cret-variable, s3cret-argument and s3cret/proxy',
    "{'Cookie': 'a=s3cret; b=s3cret'}",
    'Authorization: Basic s3cret',
    'GET https://cdn.example/v.mp4?expire=1&sig=s3cret failed',
    'Max retries exceeded with url: /v.mp4?x=s3cret',
    'https://manifest.googlevideo.com/api/sig/s3cret/index.m3u8',
    'socks5://me:s3cret@host',
    '{"access_token": "s3cret too"} password=s3cret',
  ];
  const end = 'File "search.py", line 7\nNo page at https://www.youtube.com/watch?v=abcdefghijk';
  writeFileSync(script, `seq 2000 >&2; cat >&2 <<'END'\n${leaks.join('\n')}\n${end}\nEND\nexit 1`);
  const access = { cookiesFile, proxy: 'http://me:s3cret%2Fproxy@127.0.0.1:1' };

  const message = await list(['sh', script, '--key=s3cret-argument'], { access }).catch(errorMessageOf);

  expect(message).toMatch(/^The lister ended with 1: No page.*\n\n…/);
  expect(message).toHaveLength(2000);
  expect(message.slice(-end.length)).toBe(end);
  expect(message).not.toContain('s3cret');
});

function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).trim().startsWith('Z');
  } catch (error) {
    if (error.status !== 1) throw error;
    return false;
  }
}

test("an abort ends the command's children too, even those that ignore SIGTERM", async () => {
  const pidFile = join(folder, 'child.pid');
  const controller = new AbortController();
  const stubborn = shell('trap "" TERM; sleep 60 & echo $! > "$1.new"; mv "$1.new" "$1"; wait', pidFile);
  const listing = list(stubborn, { signal: controller.signal });
  const pid = await vi.waitFor(() => readFileSync(pidFile, 'utf8').trim(), 60_000);
  expect(isRunning(pid)).toBe(true);

  const reason = new Error('Time is up');
  controller.abort(reason);

  await expect(listing).rejects.toBe(reason);
  await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
});

test('a child left behind does not hold up the listing', async () => {
  expect((await list(printing(CANDIDATE, 'sleep 600 &'))).videos).toHaveLength(1);
});

test('the example in the docs works', async () => {
  const [, example] = /```python\n(.*?)```/s.exec(readFileSync('docs/crawlers/listers.md', 'utf8'));
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    response.statusCode = pathname === '/busy' ? 429 : 200;
    response.end(JSON.stringify([{ link: 'x', caption: searchParams.get('q') }]));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const listFrom = (path) => {
    vi.stubEnv('no_proxy', '127.0.0.1');
    vi.stubEnv('LISTER_SEARCH_URL', `http://127.0.0.1:${server.address().port}${path}`);
    return list(['python3', '-c', example]);
  };

  expect(await listFrom('/search')).toEqual({ videos: [{ url: 'x', title: TASK.query_text }] });
  await expect(listFrom('/busy')).rejects.toMatchObject({ code: 'RATE_LIMITED' });
});
