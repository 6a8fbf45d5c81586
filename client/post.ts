import { z } from 'zod';
import { messageOf } from '../core/errors.ts';
import { parseJson } from '../core/text.ts';
import { CrawlbookError, refusalOf } from './error.ts';

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`, with the path that a proxy serves it under, if any. */
  url: string;
  /** A bearer token that may crawl. */
  token: string;
  /** For each call, answer included. 60 seconds by default. */
  timeoutMs?: number;
}

export interface CallOptions {
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

interface Call<Answer> extends CallOptions {
  path: string;
  body?: { type: string; text: string };
  answer: z.ZodType<Answer>;
}

export function createPost({ url, token, timeoutMs = 60_000 }: ClientOptions) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new TypeError('url must be like http://host:3000.');
  if (!token?.trim() || /[\0\r\n]/.test(token.trim()))
    throw new TypeError('token must be a bearer token, on one line.');
  const { origin, pathname } = new URL(url);
  const base = `${origin}${pathname.replace(/(\/api\/v1)?\/?$/, '')}/api/v1/worker`;
  // A header is Latin-1, and the server reads this one back as UTF-8.
  const authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token.trim()))}`;

  async function exchange({ path, body, signal }: Call<unknown>): Promise<{ reply: Response; text: string }> {
    signal?.throwIfAborted();
    // Not AbortSignal.any, which in Node 20 keeps a trace of every call on a long-lived signal.
    const call = new AbortController();
    const abort = () => call.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener('abort', abort);
    try {
      const reply = await fetch(base + path, {
        method: 'POST',
        headers: { authorization, ...(body && { 'content-type': body.type }) },
        body: body?.text,
        // Following one would turn the POST into a GET.
        redirect: 'manual',
        signal: call.signal,
      });
      return { reply, text: await reply.text() };
    } catch (cause) {
      signal?.throwIfAborted();
      const reason = messageOf((cause instanceof Error && cause.cause) || cause) || 'the connection failed';
      const failure = call.signal.aborted
        ? { code: 'TIMEOUT', message: `crawlbook at ${origin} did not answer within ${timeoutMs} ms.` }
        : { code: 'UNREACHABLE', message: `Cannot reach crawlbook at ${origin}: ${reason}.` };
      throw new CrawlbookError({ status: null, ...failure, cause });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  return async function post<Answer>(call: Call<Answer>): Promise<Answer> {
    const { reply, text } = await exchange(call);
    const body = parseJson(text);
    if (!reply.ok) throw refusalOf(reply, body);
    const parsed = call.answer.safeParse(body);
    if (parsed.success) return parsed.data;
    // A newer server may add fields even where this version's schema is strict.
    if (parsed.error.issues.every(({ code }) => code === 'unrecognized_keys')) return body as Answer;
    const message = `${reply.url} gave an answer that this client cannot read: ${z.prettifyError(parsed.error)}`;
    throw new CrawlbookError({ status: reply.status, code: 'UNEXPECTED_ANSWER', message });
  };
}
