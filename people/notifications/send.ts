import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import type { WebhookFormat } from '../../core/contracts/notifications.ts';
import { networkCodeOf } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { retryAfterMs } from '../../core/retry.ts';
import { parseJson, toStorableText } from '../../core/text.ts';
import { wordMessage, type Message, type Subject } from './wording.ts';

export const SIGNING_SECRET_PREFIX = 'whsec_';

interface Outgoing {
  deliveryId: string;
  subject: Subject;
  message: Message;
  language: Language;
  secret: string | null;
  /** Unix seconds. */
  timestamp: string;
}

export interface Failure {
  error: string;
  isFinal: boolean;
}

interface Format {
  write(outgoing: Outgoing): { body: string; headers?: Record<string, string> };
  /** Null when the receiver took the message. */
  failureOf(status: number, body: string): Failure | null;
}

function failureOfStatus(status: number, detail?: string): Failure | null {
  if (status < 300) return null;
  if (status < 400) return { error: `HTTP ${status}: redirects are not followed`, isFinal: true };
  const error = detail ? `HTTP ${status}: ${detail}` : `HTTP ${status}`;
  return { error, isFinal: status < 500 && status !== 408 && status !== 429 };
}

/** Signed by the Standard Webhooks scheme. */
const generic: Format = {
  write({ deliveryId, subject, message, secret, timestamp }) {
    const { kind, created_at, notification_id, package_id, package_name, owner, data } = subject;
    const body = JSON.stringify({
      type: kind,
      timestamp: created_at,
      data: { notification_id, package_id, package_name, owner, ...data },
      text: [message.title, ...message.lines].join('\n'),
      url: message.link?.url ?? null,
    });
    const key = Buffer.from(secret?.slice(SIGNING_SECRET_PREFIX.length) ?? '', 'base64');
    const signature = createHmac('sha256', key).update(`${deliveryId}.${timestamp}.${body}`).digest('base64');
    return {
      body,
      headers: { 'webhook-id': deliveryId, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` },
    };
  },
  failureOf: (status) => failureOfStatus(status),
};

const feishuAnswer = z.object({ code: z.number(), msg: z.string().catch('') });
// A malformed body, a wrong signature, an address that is not allowed, a missing keyword.
const FINAL_FEISHU_CODES = new Set([9499, 19021, 19022, 19024]);
// Feishu also answers 9499, with HTTP 400, when it throttles. Only the words tell the two apart.
const THROTTLED = /too many|frequen|rate.?limit|限流|频/i;

const feishu: Format = {
  write({ message: { title, lines, link }, language, secret, timestamp }) {
    // In rich text a mention is a node of its own, whereas a plain message would read <at> in a name as one.
    const content = [
      ...lines.map((text) => [{ tag: 'text', text }]),
      ...(link ? [[{ tag: 'a', text: link.label, href: link.url }]] : []),
    ];
    const post = { [language === 'zh' ? 'zh_cn' : 'en_us']: { title, content } };
    // Feishu signs an empty message, with the timestamp and the secret as the key.
    const signed = secret && { timestamp, sign: createHmac('sha256', `${timestamp}\n${secret}`).digest('base64') };
    return { body: JSON.stringify({ ...signed, msg_type: 'post', content: { post } }) };
  },
  failureOf(status, body) {
    const answer = feishuAnswer.safeParse(parseJson(body)).data;
    if (!answer) return failureOfStatus(status) ?? { error: 'The answer is not one of Feishu', isFinal: false };
    if (answer.code === 0) return failureOfStatus(status);
    const isTransient = status === 429 || status >= 500 || THROTTLED.test(answer.msg);
    const isFinal = !isTransient && FINAL_FEISHU_CODES.has(answer.code);
    return { error: `Feishu ${answer.code}: ${answer.msg.slice(0, 200)}`, isFinal };
  },
};

const escapeForSlack = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

// Slack takes 50 blocks, two of which are the title and the link.
const MAX_SLACK_SECTIONS = 48;
const MAX_SLACK_SECTION_LENGTH = 3000;

/** A section for each line, or, where those would be too many, for as many lines as fit. */
function slackSections(lines: string[]): string[] {
  if (lines.length <= MAX_SLACK_SECTIONS) return lines;
  const sections: string[] = [];
  for (const line of lines) {
    const last = sections.at(-1);
    const fits = last !== undefined && last.length + line.length < MAX_SLACK_SECTION_LENGTH;
    sections.push(fits ? `${sections.pop()}\n${line}` : line);
  }
  return sections;
}

const slack: Format = {
  write({ message: { title, lines, link } }) {
    const plain = (text: string) => ({ type: 'plain_text', text, emoji: false });
    const blocks = [
      { type: 'header', text: plain(title) },
      ...slackSections(lines.map(escapeForSlack)).map((text) => ({ type: 'section', text: plain(text) })),
      ...(link ? [{ type: 'section', text: { type: 'mrkdwn', text: `<${link.url}|${link.label}>` } }] : []),
    ];
    // Slack reads `text` as markup, so only the title goes there.
    return { body: JSON.stringify({ text: title, blocks, unfurl_links: false }) };
  },
  failureOf: (status, body) => failureOfStatus(status, /^\w{1,80}$/.exec(body.trim())?.[0]),
};

const FORMATS: Record<WebhookFormat, Format> = { generic, feishu, slack };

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
