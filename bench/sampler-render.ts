// The CPU that one render costs, in the downloader and all of Chromium's processes. Linux only; needs `npm run build`.
// An argument names the bin/crawlbook.js of another build to measure instead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { machine, median, timed } from './support/measure.ts';

const RENDERS = 32;
const AT_ONCE = 4;
const MS_A_TICK = 10;

const links = Array.from({ length: 12 }, (_, index) => `<a href="/${index}">Section ${index}</a>`).join(' ');
const page = (paragraphs, script) => `<!doctype html><title>A page</title><link rel="stylesheet" href="/site.css">
  <nav>${links}</nav><h1>A page</h1><img src="/a.png"><img src="/b.png"><img src="/c.png">
  ${`<p>${'Words that the server sent. '.repeat(20)}</p>`.repeat(paragraphs)}<script src="${script}"></script>`;
const FILES = {
  'site.css': ['text/css', 'body { font: 16px/1.5 sans-serif; max-width: 50em }'],
  'plain.js': ['text/javascript', 'document.body.className = "ready"'],
  'sticky.js': ['text/javascript', 'addEventListener("scroll", () => (document.title = scrollY))'],
  small: ['text/html', page(8, '/plain.js')],
  long: ['text/html', page(60, '/sticky.js')],
};
const site = createServer(({ url }, response) => {
  const [type, body] = FILES[url.split('/')[1]] ?? [];
  if (!body) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': type, 'cache-control': 'max-age=600' }).end(body);
});
await once(site.listen(0, '127.0.0.1'), 'listening');

const downloader = spawn(process.execPath, [process.argv[2] ?? 'bin/crawlbook.js', 'downloader', '--port', '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
  env: {
    ...process.env,
    LOG_LEVEL: 'error',
    DOWNLOADER_DNS: 'off',
    DOWNLOADER_ALLOW: '127.0.0.1',
    DOWNLOADER_CONNECT_TO: `*.test=127.0.0.1:${site.address().port}`,
    // Few tabs are kept, so that closing them is part of the cost.
    DOWNLOADER_MAX_RENDERS: String(AT_ONCE),
  },
});
const [address] = /http:\S+/.exec(String(await once(downloader.stdout, 'data')));

/** Of the downloader alone, and with its descendants, living or ended. */
function cpuMs() {
  const processes = readdirSync('/proc').flatMap((pid) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
      return { pid: Number(pid), parent: fields[1], own: fields[11] + fields[12], ended: fields[13] + fields[14] };
    } catch {
      return [];
    }
  });
  const total = ({ pid, own, ended }) =>
    processes.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + total(child), own + ended);
  const root = processes.find(({ pid }) => pid === downloader.pid);
  return { node: root.own * MS_A_TICK, all: total(root) * MS_A_TICK };
}

async function render(url) {
  const response = await fetch(`${address}/v1/render`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ url, should_render: true }),
  });
  const answer = await response.json();
  if (!answer.settled) throw new Error(`${url}: ${JSON.stringify(answer).slice(0, 300)}`);
}

let hosts = 0;
async function measure(kind, pagesEach, renders = RENDERS) {
  const times = [];
  const renderSite = async () => {
    const host = `site${hosts++}.test`;
    for (let index = 0; index < pagesEach; index++)
      times.push(await timed(() => render(`http://${host}/${kind}/${index}`)));
  };
  const before = cpuMs();
  await new PQueue({ concurrency: AT_ONCE }).addAll(Array.from({ length: renders / pagesEach }, () => renderSite));
  await sleep(200);
  const after = cpuMs();
  return {
    page: kind,
    'pages a site': pagesEach,
    'CPU ms a render': Math.round((after.all - before.all) / renders),
    'of that in Node': Math.round((after.node - before.node) / renders),
    'median ms': Math.round(median(times)),
  };
}

try {
  await measure('small', 2, 4 * AT_ONCE);
  const rows = [await measure('small', 4), await measure('small', 1), await measure('long', 4)];
  console.log(`${RENDERS} renders a row, ${AT_ONCE} at once; ${machine()}`);
  console.table(rows);
} finally {
  downloader.kill();
  site.close();
}
