import { setMaxListeners } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import type { FailedDataCall } from '../contracts/render.ts';
import type { DownloaderSettings } from './config.ts';
import { DownloadFailure, networkFailure, timedOut } from './failures.ts';
import type { Agents, SiteRequest } from './network/agents.ts';
import type { Dial } from './network/dialer.ts';
import { bareHost } from './network/host-map.ts';

const MAX_REDIRECTS = 10;
const MAX_HEADER_BYTES = 64 * 1024;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** What a site answered. */
export interface SiteAnswer {
  status: number;
  finalUrl: string;
  contentType: string;
  body: Buffer;
  truncated: boolean;
  settled?: boolean;
  failedDataCalls?: FailedDataCall[];
  navigationTargets?: string[];
}

export interface Fetching {
  dial: Dial;
  agents: Agents;
  settings: DownloaderSettings;
}

/** The site's own bytes, after its redirects. */
export async function fetchRaw(start: URL, fetching: Fetching): Promise<SiteAnswer> {
  const { fetchTimeoutMs, maxBodyBytes } = fetching.settings;
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const timer = setTimeout(() => ending.abort(), fetchTimeoutMs);
  // Some sites set a cookie and redirect to themselves until it comes back.
  const cookiesByOrigin = new Map<string, Map<string, string>>();
  let url = start;
  try {
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const cookies = cookiesByOrigin.get(url.origin) ?? new Map<string, string>();
      const response = await get(url, [...cookies.values()].join('; '), fetching, ending.signal);
      const { statusCode: status = 0, headers } = response;
      if (!REDIRECTS.has(status) || !headers.location) {
        const contentType = headers['content-type'] ?? '';
        return { status, finalUrl: url.href, contentType, ...(await readBody(response, maxBodyBytes)) };
      }
      response.destroy();
      for (const line of headers['set-cookie'] ?? []) cookies.set(line.replace(/=.*/, ''), line.replace(/;.*/, ''));
      cookiesByOrigin.set(url.origin, cookies);
      url = redirectTarget(headers.location, url);
    }
    throw new DownloadFailure('BAD_REDIRECT', `${start.host} redirected more than ${MAX_REDIRECTS} times.`);
  } catch (error) {
    throw ending.signal.aborted ? timedOut(url.host, fetchTimeoutMs) : networkFailure(url.host, error);
  } finally {
    clearTimeout(timer);
    ending.abort();
  }
}

function redirectTarget(header: string, from: URL): URL {
  // Node reads a header as Latin-1. Sites put bare UTF-8 or GBK there, and expect the same bytes back.
  const location = header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const target = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (target?.protocol === 'http:' || target?.protocol === 'https:') return target;
  throw new DownloadFailure('BAD_REDIRECT', `${from.host} redirected to something that is no http or https URL.`);
}

function get(url: URL, cookie: string, fetching: Fetching, signal: AbortSignal): Promise<IncomingMessage> {
  const { agents, settings } = fetching;
  const isSecure = url.protocol === 'https:';
  const headers = {
    Host: url.host,
    'User-Agent': settings.userAgent,
    Accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
    'Accept-Encoding': 'gzip, deflate, br',
    'Accept-Language': settings.language,
    ...(cookie && { Cookie: cookie }),
  };
  const options: SiteRequest = {
    agent: isSecure ? agents.secure : agents.plain,
    host: bareHost(url.hostname),
    port: Number(url.port || (isSecure ? 443 : 80)),
    path: url.pathname + url.search,
    headers,
    maxHeaderSize: MAX_HEADER_BYTES,
    signal,
    dialSignal: signal,
  };
  return new Promise((resolve, reject) => {
    const asking = request(options);
    let isOver = false;
    const fail = (error: Error) => {
      if (isOver) return;
      isOver = true;
      // The site may have closed a kept connection just as it was used again.
      if (asking.reusedSocket && !signal.aborted) resolve(get(url, cookie, fetching, signal));
      else reject(error);
    };
    asking
      .on('response', (response) => {
        isOver = true;
        resolve(response);
      })
      .on('error', fail)
      .on('close', () => fail(new Error('the connection closed')))
      .end();
  });
}

interface Body {
  body: Buffer;
  truncated: boolean;
}

const MAX_ENCODINGS = 3;
// Like a browser, take a compressed stream that lacks its ending.
const LENIENT = { finishFlush: constants.Z_SYNC_FLUSH };

/** The bytes with their content encoding undone. Neither they nor what they unpack to may pass the limit. */
async function readBody(response: IncomingMessage, maxBytes: number): Promise<Body> {
  const encodings = response.headers['content-encoding']?.toLowerCase().split(/\s*,\s*/) ?? [];
  if (encodings.length > MAX_ENCODINGS) throw new Error(`its body has over ${MAX_ENCODINGS} content encodings`);
  let read = await readUpTo(response, maxBytes);
  for (const encoding of encodings.toReversed()) {
    const decoder = decoderFor(encoding, read.body);
    if (!decoder) continue;
    const decoded = await readUpTo(decoder.end(read.body), maxBytes);
    read = { body: decoded.body, truncated: read.truncated || decoded.truncated };
  }
  return read;
}

function decoderFor(encoding: string, bytes: Buffer) {
  if (encoding === 'br') return createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH });
  if (encoding === 'gzip' || encoding === 'x-gzip') return createUnzip(LENIENT);
  // Servers send deflate both with and without its zlib header.
  if (encoding === 'deflate') return ((bytes[0] ?? 0) & 0x0f) === 8 ? createUnzip(LENIENT) : createInflateRaw(LENIENT);
  // Anything else is a mistake such as "utf-8", which browsers ignore too.
  return undefined;
}

async function readUpTo(stream: Readable, maxBytes: number): Promise<Body> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(length, maxBytes)), truncated: length > maxBytes };
}
