import { CrawlError, StorageError, type CrawlErrorCode, type SetupErrorCode, type VideoErrorCode } from '../crawler.ts';
import { reportable, type Exit } from '../run-program.ts';
import type { Target } from './run.ts';

/** yt-dlp tells failures apart only in words. The first that matches decides. */
const SIGNS: [CrawlErrorCode | SetupErrorCode, RegExp][] = [
  ['FFMPEG_MISSING', /ffmpeg is not installed/],
  ['CRAWLER_ERROR', /Netscape format/],
  ['RATE_LIMITED', /HTTP Error 429|not a bot|captcha|rate-limit/i],
  ['NETWORK_ERROR', /HTTP Error 407|ProxyError|Tunnel connection failed/i],
  // TikTok says this of single posts. As a rate limit, one of them would be retried without end.
  ['ACCESS_DENIED', /IP address is blocked/i],
  [
    'ACCESS_DENIED',
    /HTTP Error 40[13]|\b(sign|log) ?in\b|--cookies|is private|private video|members.only|in your country|geo.restrict|DRM/i,
  ],
  [
    'NOT_FOUND',
    /HTTP Error 4(04|10)|does not exist|terminated|been removed|was removed|video (is )?(unavailable|not available)|no longer available|channel is not available|content isn.t available/i,
  ],
  ['TIMEOUT', /timed out/i],
  [
    'NETWORK_ERROR',
    /HTTP Error 5\d\d|TransportError|SSLError|IncompleteRead|connection|bytes read|Did not get any data/i,
  ],
  ['INCOMPLETE_LISTING', /Incomplete (yt initial )?data|Failed to parse JSON|keeps sending the same page/i],
];

/** Words that a platform has for one video, and not for a worker that it blocks. */
const VIDEO_SIGNS: [VideoErrorCode, RegExp][] = [
  [
    'RESTRICTED_ACCESS',
    /private video|video is private|members.only|channel's members|in your country|geo.restrict|confirm your age|permission to view this post|who follow this account/i,
  ],
  ['LIVE_STREAM', /live event will begin|premieres in/i],
  ['NO_CONTENT_URL', /no video in this post/i],
];

/** Its errors or warnings, without the Query or the handle that they quote, which could read like a sign. */
export function complaints({ stderr }: Exit, level: 'ERROR' | 'WARNING', { address }: Target): string[] {
  const query = /^ytsearch\d+:(.*)/s.exec(address)?.[1];
  return (query ? stderr.replaceAll(`query "${query}"`, 'query') : stderr)
    .split(/[\r\n]+/)
    .filter((line) => line.startsWith(`${level}: `))
    .map((line) => line.replace(/^\w+: +(\[[\w:]+\] )?(query[\w ]*: |\S+: )?/, ''));
}

function recognize(lines: string[]): CrawlError | undefined {
  for (const [code, sign] of SIGNS) {
    const line = lines.findLast((text) => sign.test(text));
    if (line) return new CrawlError(code, reportable(line));
  }
  return undefined;
}

/** Why a run failed. Where the error itself says little, as TikTok's do, the warnings before it tell. */
export function failureOf(exit: Exit, target: Target): CrawlError {
  const errors = complaints(exit, 'ERROR', target);
  const warnings = complaints(exit, 'WARNING', target).filter((line) => !ADVICE.test(line));
  const lastWords = errors.at(-1) ?? warnings.at(-1) ?? (exit.stderr.trim().split('\n').at(-1) || 'it gave no reason');
  return (
    recognize(errors) ??
    recognize(warnings) ??
    new CrawlError('CRAWLER_ERROR', reportable(`yt-dlp ended with ${exit.status}: ${lastWords}`))
  );
}

export const NO_FORMAT = /Requested format is not available|No video formats found/;

const UNSOLVED_CHALLENGE =
  "yt-dlp has no format to download, because it could not solve YouTube's JavaScript challenge. It needs a JavaScript " +
  'runtime (Deno, or Node 22 or later) and a current solver (yt-dlp-ejs). `crawlbook worker --check` says what to install.';

/** A guest gets the same warning, and formats that need no solving. */
function lostFormatsToChallenge(exit: Exit, target: Target): boolean {
  const lines = [...complaints(exit, 'ERROR', target), ...complaints(exit, 'WARNING', target)];
  return [NO_FORMAT, /(n challenge|Signature) solving failed/].every((sign) => lines.some((line) => sign.test(line)));
}

/** Why one video's details or download failed. */
export function videoFailureOf(exit: Exit, target: Target): CrawlError | StorageError {
  const diskFull = complaints(exit, 'ERROR', target).find((line) =>
    /No space left on device|quota exceeded/.test(line),
  );
  if (diskFull) return new StorageError(reportable(diskFull));
  const failure = failureOf(exit, target);
  if (failure.code !== 'RATE_LIMITED' && lostFormatsToChallenge(exit, target)) {
    return new CrawlError('JS_CHALLENGE_FAILED', UNSOLVED_CHALLENGE);
  }
  failure.isWordedAsBan = /content isn.t available/i.test(failure.message);
  const own = failure.code !== 'RATE_LIMITED' && VIDEO_SIGNS.find(([, sign]) => sign.test(failure.message));
  return own ? new CrawlError(own[0], failure.message) : failure;
}

// Guesses and hints that yt-dlp prints whatever the cause.
const ADVICE = /either private or has embedding disabled|impersonat|JavaScript runtime|PO Token/i;
