import { SECOND } from '../../core/clock.ts';
import type { WebhookFormat } from '../../core/contracts/notifications.ts';
import type { Language } from '../../core/language.ts';
import { networkCodeOf } from '../../core/errors.ts';
import { retryAfterMs } from '../../core/retry.ts';
import { toStorableText } from '../../core/text.ts';
import { FORMATS, type Failure } from './formats.ts';
import { wordMessage, type Subject } from './wording.ts';

const TIME_LIMIT_MS = 10 * SECOND;
const MAX_ANSWER_BYTES = 16 * 1024;

export interface Target {
  format: WebhookFormat;
  language: Language;
  url: string;
  secret: string | null;
}

export interface Outcome {
  httpStatus: number | null;
  failure: Failure | null;
  retryAfterMs: number;
}

interface Sending {
  deliveryId: string;
  now: Date;
  publicUrl: string | undefined;
  timeLimitMs?: number;
}

/** One attempt. Whatever the receiver does is an outcome, not an exception. */
export async function send(target: Target, subject: Subject, sending: Sending): Promise<Outcome> {
  const { deliveryId, now, publicUrl, timeLimitMs = TIME_LIMIT_MS } = sending;
  const { language, secret } = target;
  const format = FORMATS[target.format];
  const message = wordMessage(subject, language, publicUrl);
  const timestamp = String(Math.floor(now.getTime() / SECOND));
  const { body, headers } = format.write({ deliveryId, subject, message, language, secret, timestamp });
  const signal = AbortSignal.timeout(timeLimitMs);
  try {
    const answer = await fetch(target.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json; charset=utf-8', 'user-agent': 'crawlbook', ...headers },
      body,
      redirect: 'manual',
      signal,
    });
    const failure = format.failureOf(answer.status, await readStart(answer));
    return {
      httpStatus: answer.status,
      failure: failure && { ...failure, error: toStorableText(failure.error) },
      retryAfterMs: retryAfterMs(answer.headers, now) ?? 0,
    };
  } catch (cause) {
    const reason = networkCodeOf(cause) ?? 'the request was not sent';
    const error = signal.aborted ? `No answer within ${timeLimitMs / SECOND} s` : `Cannot connect: ${reason}`;
    return { httpStatus: null, failure: { error, isFinal: false }, retryAfterMs: 0 };
  }
}

async function readStart({ body }: Response): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= MAX_ANSWER_BYTES) break;
  }
  return bytes.toString();
}
