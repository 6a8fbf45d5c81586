import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { onTestFinished, vi } from 'vitest';

export const until = (isTrue) => vi.waitUntil(isTrue, { timeout: 40_000, interval: 50 });

const ENDED_LEASES = 'SELECT FROM run_lease JOIN task USING (task_id) WHERE package_id = $1 AND outcome IS NOT NULL';

/** The package's finished runs, once there are at least `count`. `service` may be a client of another process. */
export async function finishedRunsOf(service, pack, count = 1) {
  const patience = { timeout: 100_000, interval: 100 };
  const db = service.context?.db;
  // Asking the warehouse again and again would cost more than the crawl, so this first waits for the leases to end.
  if (db)
    await vi.waitUntil(
      async () => (await db.query({ text: ENDED_LEASES, values: [pack.id] })).length >= count,
      patience,
    );
  return vi.waitUntil(async () => {
    await service.sync();
    const runs = (await service.list(`${pack.path}/task-runs`)).filter((run) => run.finished_at);
    return runs.length >= count && runs;
  }, patience);
}

export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'crawlbook-worker-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

export const urlOf = (name) => `https://www.youtube.com/watch?v=${name.padEnd(11, '_')}`;
export const nameOf = (url) => url.slice(-11).replace(/_+$/, '');
export const videos = (...names) => names.map((name) => ({ url: urlOf(name), title: name }));

/** Never ends, unless it is aborted. */
export const hang = (signal) =>
  new Promise((_, reject) => (signal.aborted ? reject(signal.reason) : (signal.onabort = () => reject(signal.reason))));

/** A crawler for Queries that records its calls. Its other steps get a video's name, and may throw or wait. */
export function fakeCrawler({
  list,
  details = () => ({}),
  download = () => {},
  thumbnail = () => {},
  platforms = ['youtube'],
}) {
  const calls = { list: [], details: [], download: [] };
  const listQuery = async (task, limit, signal) => {
    calls.list.push(task);
    return { videos: await list(task, signal) };
  };
  const fetcher = {
    maxBytes: 1000,
    async details(url, signal) {
      calls.details.push(nameOf(url));
      return { url, ...(await details(nameOf(url), signal)) };
    },
    mayBeTooLarge: () => false,
    async download(url, folder, signal) {
      calls.download.push(nameOf(url));
      const file = join(folder, 'media.mp4');
      await writeFile(file, `video ${nameOf(url)}`, { flag: 'wx' });
      await download(nameOf(url), signal);
      return { path: file };
    },
    async thumbnail(url, folder, signal) {
      const content = await thumbnail(nameOf(url), signal);
      if (!content) return undefined;
      await writeFile(join(folder, 'thumbnail.image'), content);
      return join(folder, 'thumbnail.image');
    },
  };
  return {
    calls,
    fetcher,
    listers: platforms.map((platform) => ({ platform, source_type: 'query', list: listQuery })),
  };
}

/** A way to a loopback server that the test can cut and mend. */
export async function gateTo(url) {
  const sockets = new Set();
  let isOpen = true;
  const server = createServer((inbound) => {
    if (!isOpen) return inbound.destroy();
    const outbound = connect(Number(new URL(url).port), '127.0.0.1');
    for (const [from, to] of [
      [inbound, outbound],
      [outbound, inbound],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => to.destroy());
      from.pipe(to);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => {
    isOpen = false;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => (cut(), void server.close()));
  return { url: `http://127.0.0.1:${server.address().port}`, cut, mend: () => void (isOpen = true) };
}
