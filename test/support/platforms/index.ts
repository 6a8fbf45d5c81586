import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from 'vitest';
import { answerAsTikTok } from './tiktok.ts';
import { answerAsYouTube } from './youtube.ts';

export const VIDEO_BYTES = readFileSync(new URL('../../fixtures/one-second.mp4', import.meta.url));
/** A PNG of one pixel. */
export const IMAGE_BYTES = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGMwaDgAAAJUAXHIMWMAAAAAAElFTkSuQmCC',
  'base64',
);
export const SIGNED_IN_COOKIES = `# Netscape HTTP Cookie File
#HttpOnly_.youtube.com\tTRUE\t/\tTRUE\t0\tLOGIN_INFO\tlogin-secret
.youtube.com\tTRUE\t/\tTRUE\t0\tSAPISID\tsession-secret
`;
export const HOLLOW = { json: {} };

const PLUGINS = fileURLToPath(new URL('plugins', import.meta.url));

/** YouTube videos whose ids start with `prefix`. */
export const youtubeVideos = (prefix, count, facts = {}) =>
  Array.from({ length: count }, (_, n) => ({
    id: prefix + String(n).padStart(11 - prefix.length, '0'),
    title: `Clip ${n}`,
    ...facts,
  }));

/** TikTok videos whose ids are neighbours, and so the same once taken for numbers. */
export const tiktokVideos = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: String(7_600_000_000_000_000_001n + BigInt(n)), title: `Clip ${n}` }));

const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

// Should the plugin fail to load, the proxy variables still bring every request here, where it is refused.
const launcher = (origin) => `#!/bin/sh
export PLATFORMS_ORIGIN=${origin} http_proxy=${origin} https_proxy=${origin} PYTHONDONTWRITEBYTECODE=1
unset no_proxy NO_PROXY
exec ${quoted(process.env.YT_DLP_PATH || 'yt-dlp')} --no-plugin-dirs --plugin-dirs ${quoted(PLUGINS)} --no-cache-dir "$@"
`;

/**
 * A loopback server that answers as YouTube and TikTok do, and as an HTTP proxy to itself. `ytDlpPath` starts the real
 * yt-dlp so that it reaches nothing else. `world` has `searches`, `channels`, `playlists`, `tiktok` and loose `videos`.
 */
export function usePlatforms(world) {
  const lists = [
    world,
    ...Object.values(world.searches ?? {}),
    ...Object.values(world.channels ?? {}).flatMap(({ tabs = {} }) => Object.values(tabs)),
  ];
  const videos = new Map(lists.flatMap((list) => list.videos ?? []).map((video) => [video.id, video]));
  const platforms = { requests: [] };

  function answer(request) {
    if (request.host === 'www.youtube.com') return answerAsYouTube({ ...world, videos }, request);
    if (request.host === 'www.tiktok.com') return answerAsTikTok(world, request);
    if (request.host === 'i.ytimg.com') {
      // As for an older video, which lacks the largest sizes.
      const [, id] = /^\/vi\/(.+)\/hqdefault\.jpg$/.exec(request.path) ?? [];
      return id ? (videos.get(id)?.thumbnail ?? { bytes: IMAGE_BYTES }) : { status: 404 };
    }
    if (!request.host.startsWith('media.')) return { status: 404 };
    const { media, streams } = videos.get(request.query.get('id')) ?? {};
    return streams?.find(({ itag }) => itag === Number(request.query.get('itag'))) ?? media ?? { bytes: VIDEO_BYTES };
  }

  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, platforms.origin);
    const [, host, path] = /^\/([^/]*)(.*)$/.exec(url.pathname);
    const body = JSON.parse((await text(incoming)) || '{}');
    const request = { host, path, query: url.searchParams, body, headers: incoming.headers };
    platforms.requests.push(request);
    const { status = 200, json, html = '', bytes, isSizeUnknown, isCutOff } = answer(request);
    const content = bytes ?? Buffer.from(json ? JSON.stringify(json) : html);
    response.writeHead(status, {
      'content-type': bytes ? 'video/mp4' : json ? 'application/json' : 'text/html; charset=utf-8',
      ...(!isSizeUnknown && { 'content-length': content.length }),
    });
    if (isCutOff) response.write(content.subarray(0, -1), () => response.destroy());
    else response.end(content);
  });

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    platforms.origin = `http://127.0.0.1:${server.address().port}`;
    platforms.folder = await mkdtemp(join(tmpdir(), 'crawlbook-platforms-'));
    platforms.ytDlpPath = join(platforms.folder, 'yt-dlp');
    await writeFile(platforms.ytDlpPath, launcher(platforms.origin), { mode: 0o755 });
  });
  afterAll(async () => {
    server.closeAllConnections();
    server.close();
    await rm(platforms.folder, { recursive: true, force: true });
  });
  return platforms;
}
