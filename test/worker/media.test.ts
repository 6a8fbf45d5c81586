import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, GetObjectCommand, ListMultipartUploadsCommand, S3Client } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../core/clock.ts';
import { openBucketStore } from '../../infra/media/bucket-store.ts';
import { openFolderStore } from '../../infra/media/folder-store.ts';
import { findVideoFiles, putVideoFile } from '../../infra/media/video-files.ts';
import { mediaServer, outcomeOf, reportVideos, storeVideo, testStore } from '../support/media.ts';
import { useService } from '../support/service.ts';
import { filesIn, scratchFolder } from '../support/worker.ts';

const { signal } = new AbortController();
const KEYS = { accessKeyId: 'test-key', secretAccessKey: 'test-secret' };
const Bucket = 'videos';
const LARGE = randomBytes(11 * 1024 * 1024);

function download(content, parent) {
  const file = join(scratchFolder(parent), 'media.mp4');
  writeFileSync(file, content);
  return file;
}

const put = (store, key, file, signal) => putVideoFile(store, key, 'file', file, signal);
const find = async (store, key, signal) => (await findVideoFiles(store, key, signal)).file?.ref ?? null;

describe('a folder', () => {
  test('keeps apart ids that differ only in case, or where one begins the other', async () => {
    const root = scratchFolder();
    const store = openFolderStore(root, systemClock);
    const keys = ['instagram:abc', 'instagram:ABC', 'instagram:ab'];
    for (const key of keys) {
      expect(await find(store, key, signal)).toBeNull();
      const reference = await put(store, key, download(key), signal);
      expect(await find(store, key, signal)).toBe(reference);
      expect(readFileSync(new URL(reference), 'utf8')).toBe(key);
    }
    expect(new Set(filesIn(root).map((path) => path.toLowerCase())).size).toBe(3);
  });

  // Linux has a second file system there.
  test.runIf(existsSync('/dev/shm'))('copies from another file system, whole or not at all', async () => {
    const root = scratchFolder();
    const store = openFolderStore(root, systemClock);
    await store.check(signal);
    const file = download('far away', root.startsWith('/dev/shm') ? '/tmp' : '/dev/shm');
    await expect(put(store, 'tiktok:1', file, AbortSignal.abort())).rejects.toThrow('aborted');
    expect(filesIn(root)).toEqual([]);
    expect(readFileSync(new URL(await put(store, 'tiktok:1', file, signal)), 'utf8')).toBe('far away');
    expect(filesIn(root)).toHaveLength(1);
  });

  test("clears what a crash left, but not another worker's copy in progress", async () => {
    const root = scratchFolder();
    mkdirSync(join(root, '.incoming'));
    for (const name of ['old', 'young']) writeFileSync(join(root, '.incoming', name), 'half');
    utimesSync(join(root, '.incoming', 'old'), 0, 0);
    await openFolderStore(root, systemClock).check(signal);
    expect(filesIn(root)).toEqual(['.incoming/young']);
  });
});

describe('a bucket', () => {
  const service = useService();
  let folder, weed, ended, endpoint, s3, sockets;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'crawlbook-s3-'));
    const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
    const identities = [{ name: 'test', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
    const names = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
    const holders = names.map(() => createServer().listen(0, '127.0.0.1'));
    await Promise.all(holders.map((holder) => once(holder, 'listening')));
    const ports = holders.map((holder) => holder.address().port);
    await Promise.all(holders.map((holder) => once(holder.close(), 'close')));

    const args = [
      ...['server', '-s3', `-dir=${folder}`, '-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-master.telemetry=false'],
      ...[`-s3.config=${folder}/s3.json`, '-s3.port.iceberg=0', '-master.peers=none'],
      ...[`-s3.localSocket=${folder}/s3.sock`, `-filer.localSocket=${folder}/filer.sock`],
      ...['-master.volumeSizeLimitMB=64', '-volume.max=20', '-volume.minFreeSpace=100MiB'],
      ...names.map((name, index) => `-${name}=${ports[index]}`),
    ];
    // It opens these whatever its options say.
    sockets = ['s3', 'master', 'volume', 'filer'].map(
      (part) => `/tmp/seaweedfs-${part}-grpc-${ports[names.indexOf(`${part}.port.grpc`)]}.sock`,
    );
    weed = spawn(process.env.WEED_PATH || 'weed', args, { cwd: folder, stdio: 'ignore' });
    ended = once(weed, 'exit');
    endpoint = `http://127.0.0.1:${ports[0]}`;
    const fixed = { region: 'us-east-1', forcePathStyle: true, defaultsMode: 'standard', maxAttempts: 1 };
    s3 = new S3Client({ endpoint, credentials: KEYS, ...fixed });
    await vi.waitFor(() => s3.send(new CreateBucketCommand({ Bucket })), { timeout: 90_000, interval: 200 });
  });

  afterAll(async () => {
    s3?.destroy();
    weed?.kill('SIGKILL');
    await ended;
    for (const path of [folder, ...sockets]) rmSync(path, { recursive: true, force: true });
  });

  function open(changes = {}) {
    const settings = { endpoint, region: 'us-east-1', bucket: Bucket, prefix: 'raw/', isPathStyle: true, ...KEYS };
    const store = openBucketStore({ ...settings, ...changes });
    onTestFinished(store.close);
    return store;
  }

  // The first write waits out the server's 15 seconds of warming up.
  test.each([
    ['a small file', 'youtube:small______', Buffer.from('small')],
    ['a large file in parts', 'youtube:large______', LARGE],
  ])('stores and finds %s', async (_, key, content) => {
    const store = open();
    await store.check(signal);
    expect(await find(store, key, signal)).toBeNull();
    const reference = await put(store, key, download(content), signal);
    expect(reference).toMatch(new RegExp(`^s3://videos/raw/youtube/\\w\\w/${key.slice(8)}\\.\\w{8}\\.mp4$`));
    expect(await find(store, key, signal)).toBe(reference);

    const object = await s3.send(new GetObjectCommand({ Bucket, Key: reference.replace('s3://videos/', '') }));
    expect(content.equals(await object.Body.transformToByteArray())).toBe(true);
    expect(object.ContentType).toBe('video/mp4');
    expect(object.ETag.endsWith('-3"')).toBe(content === LARGE);
  });

  test.each(['is refused', 'is interrupted'])('leaves nothing of an upload that %s halfway', async (fate) => {
    const stop = new AbortController();
    const front = createServer((inbound, reply) => {
      if (fate === 'is interrupted' && inbound.url.includes('partNumber=')) stop.abort();
      if (fate === 'is refused' && inbound.url.includes('partNumber=2')) {
        return inbound.resume().on('end', () => reply.writeHead(403).end());
      }
      const { method, headers } = inbound;
      const passOn = (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
      inbound.pipe(request(endpoint + inbound.url, { method, headers }, passOn));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void front.close());
    await once(front, 'listening');

    const store = open({ endpoint: `http://127.0.0.1:${front.address().port}` });
    // More parts than are read ahead.
    const file = download(Buffer.concat([LARGE, LARGE, LARGE]));
    await expect(put(store, 'tiktok:7', file, stop.signal)).rejects.toThrow();
    expect(await find(store, 'tiktok:7', signal)).toBeNull();
    expect((await s3.send(new ListMultipartUploadsCommand({ Bucket }))).Uploads ?? []).toEqual([]);
  });

  testStore(service, open);

  test('that refuses the server is unavailable, and its reason stays in the log', async () => {
    await reportVideos(service, 1, [await storeVideo(open(), 1)]);
    const ask = await mediaServer(service, { media: open({ secretAccessKey: 'wrong' }) });
    const reply = await ask(1, 'file');
    expect([reply.status, outcomeOf(reply)]).toEqual([503, 'MEDIA_STORE_UNAVAILABLE']);
    expect(reply.body.error.message).not.toMatch(/signature/i);
  });

  test('names a wrong key or bucket', async () => {
    await expect(open({ secretAccessKey: 'wrong' }).check(signal)).rejects.toThrow(/signature/i);
    await expect(open({ bucket: 'missing' }).check(signal)).rejects.toThrow(/bucket does not exist/i);
  });
});
