// The package as a user has it, in the project at TEST_INSTALLED_IN. `.ci/installs` makes that project and runs this.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from '../support/client.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidates, report } from '../support/reports.ts';

const PROJECT = realpathSync(process.env.TEST_INSTALLED_IN);
const PACKAGE = join(PROJECT, 'node_modules/crawlbook');
const CRAWLBOOK = join(PROJECT, 'node_modules/.bin/crawlbook');
const TOKEN = 'installed-admin-token-0123456789';
// These run beside other work, and each start creates its stores.
const PATIENCE_MS = 300_000;
const { PATH, CHROMIUM_PATH } = process.env;

async function output(program, ...args) {
  const running = promisify(execFile)(program, args, { cwd: PROJECT, env: { PATH } });
  return (await running.catch((error) => expect.fail(error.message + error.stdout))).stdout;
}
const evaluate = (code) => output(process.execPath, '--input-type=module', '--eval', code);
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(ending))
    .map((file) => join(folder, file));

/** Starts a service in an empty folder, and gives its address. It must stop cleanly when the test ends. */
async function serve(...args) {
  const cwd = mkdtempSync(join(tmpdir(), 'crawlbook-installed-'));
  const child = spawn(CRAWLBOOK, args, {
    cwd,
    env: { PATH, CHROMIUM_PATH, PORT: '0', LOG_LEVEL: 'error', CRAWLBOOK_ADMIN_TOKEN: TOKEN },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGTERM');
    const [code] = await ended;
    const left = readdirSync(cwd);
    rmSync(cwd, { recursive: true });
    expect({ code, left }).toEqual({ code: 0, left: ['data'] });
  });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  await vi.waitUntil(() => child.exitCode !== null || printed.includes('\n'), { timeout: PATIENCE_MS });
  expect(printed).toMatch(/ready at http/);
  return /ready at (\S+)/.exec(printed)[1];
}

/** The page comes, and so does every script and style that it names. */
async function expectWholePage(url) {
  const headers = { authorization: `Bearer ${TOKEN}` };
  const page = await fetch(url, { headers });
  expect(page.headers.get('content-type'), url).toContain('text/html');
  const files = (await page.text()).match(/(?<=(?:href|src)=")[^"]+\.(?:js|css)(?=")/g);
  expect(files.length).toBeGreaterThan(2);
  for (const file of files) {
    const reply = await fetch(new URL(file, page.url), { headers });
    expect(`${reply.status} ${reply.headers.get('content-type')}`, file).toMatch(/^200 \w+\/(javascript|css)/);
    await reply.arrayBuffer();
  }
}

describe('the main job', { timeout: 2 * PATIENCE_MS }, () => {
  test('serve turns a published package and the reports of its client into figures, periods and pages', async () => {
    const url = await serve('serve');
    const api = createClient(url, TOKEN);
    const pack = await publishedPackage(api, { queries: ['绝杀 合集', 'free throws'] });
    const crawl = async (call) =>
      JSON.parse(
        await evaluate(`
          import { createClient } from 'crawlbook/client';
          console.log(JSON.stringify(await createClient(${JSON.stringify({ url, token: TOKEN })}).${call}));`),
      );

    await api.sync();
    const tasks = await crawl("lease({ worker_id: 'installed', limit: 10 })");
    const [rich, barren] = pack.sources.map(({ source_id }) => tasks.find((task) => task.source_id === source_id));
    const now = Date.now();
    const plenty = report(rich, now, { candidates: [...candidates(0, 22, 4, now), ...candidates(50, 5, 1, now)] });
    // Two of its three videos are the other source's.
    const little = report(barren, now, { candidates: candidates(20, 3, 4, now + 1) });
    expect(await crawl(`report(${JSON.stringify([plenty, little, plenty])})`)).toEqual({ accepted: 3 });
    await api.sync();

    expect(await api.get(`${pack.path}/metrics`)).toMatchObject({
      candidate_count: 30,
      asset_write_count: 25,
      ingested_count: 23,
    });
    const queries = await api.list(`${pack.path}/queries`);
    expect(Object.fromEntries(queries.map((row) => [row.query_text, row.schedule_period]))).toEqual({
      '绝杀 合集': 5,
      'free throws': 14,
    });
    const primaries = await api.ok('POST', '/sql', { query: 'SELECT countIf(is_primary) FROM asset_attribution' });
    expect(primaries.rows).toEqual([[23]]);
    await expectWholePage(`${url}/packages/${pack.id}`);
    await expectWholePage(`${url}/api/docs`);
  });

  test('--help lists every command that the manual uses, and says where the manual is', async () => {
    const help = await output(CRAWLBOOK, '--help');
    const manual = filesIn(join(PACKAGE, 'docs'), '.md').map((page) => readFileSync(page, 'utf8'));
    const used = manual.flatMap((page) =>
      (page.match(/^```sh$[^]*?^```$|(?<!`)`[^`\n]+`/gm) ?? []).flatMap(
        (code) => code.match(/(?<=(?:^|`|npx |=\S+ )crawlbook )[a-z][a-z-]+/gm) ?? [],
      ),
    );
    expect(used).toEqual(expect.arrayContaining(['serve', 'sampler', 'verify']));
    expect(help.match(/(?<=^ {2})[a-z][a-z-]+/gm)).toEqual(expect.arrayContaining([...new Set(used)]));
    expect(help).toContain(join(PACKAGE, 'docs'));
  });
});

test("the sampler's pages are served", { timeout: PATIENCE_MS }, async () => {
  await expectWholePage(`${await serve('sampler', 'serve')}/sign-in`);
});

test('every module loads, on the dependencies that npm chose', async () => {
  const modules = filesIn(join(PACKAGE, 'dist'), '.js').filter((file) => !/\/_app\/|\/commands\/main\.js$/.test(file));
  expect(modules.length).toBeGreaterThan(100);
  const list = join(PROJECT, 'modules.json');
  writeFileSync(list, JSON.stringify(modules.map((file) => pathToFileURL(file))));
  await evaluate(`
    import { readFileSync } from 'node:fs';
    for (const url of JSON.parse(readFileSync('modules.json'))) await import(url);`);
});

test('the client comes with its types and the schema of a report', async () => {
  writeFileSync(
    join(PROJECT, 'crawler.mts'),
    `import { createClient, type LeasedTask } from 'crawlbook/client';
     import { CrawlbookError } from 'crawlbook';
     import schema from 'crawlbook/run-report.schema.json' with { type: 'json' };
     const tasks: LeasedTask[] = await createClient({ url: '', token: '' }).lease({ worker_id: schema.title });
     // @ts-expect-error A run's id is text.
     export const seen: [number, unknown] = [tasks[0].run_id, CrawlbookError];`,
  );
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  expect(await output(process.execPath, resolve('node_modules/typescript/bin/tsc'), ...flags, 'crawler.mts')).toBe('');
});

test('the package holds each page that its messages and its manual point at', () => {
  const pointers = (files, pattern, baseOf) =>
    files.flatMap((file) => (readFileSync(file, 'utf8').match(pattern) ?? []).map((path) => join(baseOf(file), path)));
  const pages = [join(PACKAGE, 'README.md'), ...filesIn(join(PACKAGE, 'docs'), '.md')];
  const targets = [
    ...pointers(filesIn(join(PACKAGE, 'dist/server/commands'), '.js'), /docs\/[\w./-]+\.md/g, () => PACKAGE),
    ...pointers(pages, /(?<=\]\()[\w./-]+\.(?:md|png)/g, dirname),
  ];
  expect(targets.length).toBeGreaterThan(50);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});
