import { unescape } from 'node:querystring';
import { z } from 'zod';

/** `fetch` refuses a URL with a user and password, so they move to a header. */
export function jsonEndpoint(address: string): { url: URL; headers: Record<string, string> } {
  const url = new URL(address);
  const headers: Record<string, string> = { 'content-type': 'application/json', 'user-agent': 'crawlbook-sampler' };
  if (url.username || url.password) {
    // Unlike decodeURIComponent, this takes a bare % for itself.
    const credentials = `${unescape(url.username)}:${unescape(url.password)}`;
    headers.authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
    url.username = url.password = '';
  }
  return { url, headers };
}

const networkError = z.object({ cause: z.object({ code: z.string() }) });

/** Only the code: the message may repeat a URL that holds a secret. */
export const whyUnanswered = (error: unknown): string =>
  networkError.safeParse(error).data?.cause.code ??
  (error instanceof Error && error.name === 'TimeoutError' ? 'no answer in time' : 'the request failed');

export const retryAfterMs = (header: string | null, now: Date): number =>
  /^\d+(\.\d+)?$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - now.getTime() || 0;
