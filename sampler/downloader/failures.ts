import { messageOf } from '../../core/errors.ts';

const STATUS_BY_CODE = {
  HOST_RATE_LIMITED: 429,
  BUSY: 429,
  SITE_UNREACHABLE: 502,
  SITE_TIMED_OUT: 502,
  BAD_REDIRECT: 502,
  TARGET_REFUSED: 502,
  DOWNLOADER_FAILED: 503,
  PAGE_NOT_RENDERED: 504,
} as const;

/** These say that this machine ran out of something, and nothing about the site. */
const OWN_ERROR_CODES = new Set(['EMFILE', 'ENFILE', 'ENOMEM', 'ENOBUFS', 'ENETDOWN', 'EAI_MEMORY']);

/** Why there is no answer from the site to pass on. */
export class DownloadFailure extends Error {
  readonly status: number;

  constructor(
    readonly code: keyof typeof STATUS_BY_CODE,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
    this.status = STATUS_BY_CODE[code];
  }
}

export const isOwnFailure = (error: unknown): boolean =>
  error instanceof DownloadFailure && (error.code === 'BUSY' || error.code === 'DOWNLOADER_FAILED');

export const firstLineOf = (error: unknown): string => messageOf(error).split('\n', 1)[0] ?? '';

export function networkFailure(host: string, error: unknown): DownloadFailure {
  if (error instanceof DownloadFailure) return error;
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
  return cause instanceof Error && 'code' in cause && OWN_ERROR_CODES.has(String(cause.code))
    ? new DownloadFailure('DOWNLOADER_FAILED', `The downloader could not open a connection: ${cause.message}`)
    : new DownloadFailure('SITE_UNREACHABLE', `${host} did not answer: ${firstLineOf(cause)}`);
}

export const timedOut = (host: string, limitMs: number): DownloadFailure =>
  new DownloadFailure('SITE_TIMED_OUT', `${host} did not answer within ${limitMs / 1000} s.`);
