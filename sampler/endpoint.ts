import { unescape } from 'node:querystring';
import { networkCodeOf } from '../core/errors.ts';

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

export const whyUnanswered = (error: unknown): string =>
  networkCodeOf(error) ??
  (error instanceof Error && error.name === 'TimeoutError' ? 'no answer in time' : 'the request failed');
