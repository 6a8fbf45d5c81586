import { SECOND } from '../core/clock.ts';
import { errorSchema } from '../core/contracts/common.ts';
import { retryAfterMs } from '../core/retry.ts';

interface Failure {
  status: number | null;
  code: string;
  message: string;
  details?: unknown;
  retryAfterSeconds?: number | null;
  cause?: unknown;
}

/** A call that the server refused or did not answer. */
export class CrawlbookError extends Error {
  override readonly name = 'CrawlbookError';
  /** Null when no answer came. The call may have taken effect all the same. */
  readonly status: number | null;
  /** The server's, such as `LEASE_LOST`, or else `UNREACHABLE`, `TIMEOUT` or `UNEXPECTED_ANSWER`. */
  readonly code: string;
  readonly details: unknown;
  readonly retryAfterSeconds: number | null;
  /** Whether the same call may succeed later. */
  readonly isRetryable: boolean;

  constructor({ status, code, message, details, retryAfterSeconds = null, cause }: Failure) {
    super(message, cause === undefined ? undefined : { cause });
    this.status = status;
    this.code = code;
    this.details = details;
    this.retryAfterSeconds = retryAfterSeconds;
    // A success that cannot be read came from something in between, such as a proxy's holding page.
    this.isRetryable = status === null || status < 300 || status === 408 || status === 429 || status >= 500;
  }
}

export function refusalOf({ url, status, headers }: Response, body: unknown): CrawlbookError {
  const redirect = headers.has('location') ? ` It redirects to ${headers.get('location')}.` : '';
  const { error } = errorSchema.safeParse(body).data ?? {
    error: { code: 'UNEXPECTED_ANSWER', message: `${url} answered ${status}.${redirect}` },
  };
  return new CrawlbookError({ status, ...error, retryAfterSeconds: retryAfterOf(headers) });
}

/** A date is measured by the sender's own clock. */
function retryAfterOf(headers: Headers): number | null {
  const ms = retryAfterMs(headers, new Date(headers.get('date') ?? ''));
  return ms === null ? null : ms / SECOND;
}
