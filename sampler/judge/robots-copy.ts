import type { RobotsCopy } from '../contracts/judgement.ts';
import { toStorableText } from '../../core/text.ts';
import { decodeRaw, startsLikeHtml } from './decode.ts';
import type { RenderReply } from './render-port.ts';

const MAX_ROBOTS_BYTES = 500 * 1024;
const MAX_SHOWN_LINES = 1000;

/** Applies the status and size rules of RFC 9309 to an answer for robots.txt. */
export function toRobotsCopy(url: string, reply: RenderReply | null, now: Date): RobotsCopy {
  const empty = {
    url,
    status: reply?.status ?? null,
    text: '',
    fetched_at: now.toISOString(),
    rules: [],
    sitemaps: [],
  };
  // A site that answers 429 is asking for less, so it is not taken to allow everything.
  if (!reply || reply.status >= 500 || reply.status === 429) return { ...empty, access: 'disallow_all' };
  // A redirect that the downloader gave up on counts as a missing file.
  if (reply.status >= 300) return { ...empty, access: 'allow_all' };

  const text = textOf(reply.body);
  const shown = describeRules(text);
  // Many apps answer every path with their shell.
  if (startsLikeHtml(reply.body) && shown.rules.length === 0) return { ...empty, access: 'allow_all' };
  return { ...empty, ...shown, access: 'rules', text };
}

function textOf(body: Uint8Array): string {
  const head = body.subarray(0, MAX_ROBOTS_BYTES);
  // Half a line would be another rule than the site wrote.
  const whole =
    body.length > head.length ? head.subarray(0, Math.max(head.lastIndexOf(0x0a), head.lastIndexOf(0x0d)) + 1) : head;
  return toStorableText(decodeRaw({ body: whole, contentType: 'text/plain; charset=utf-8' }));
}

function describeRules(text: string): Pick<RobotsCopy, 'rules' | 'sitemaps'> {
  const rules: RobotsCopy['rules'] = [];
  const sitemaps: string[] = [];
  let shown = 0;
  let previous = '';
  for (const line of text.split(/[\r\n]+/)) {
    const [, name, rest = ''] = /^(user-agent|allow|disallow|sitemap)\s*:([^#]*)/i.exec(line.trim()) ?? [];
    const field = name?.toLowerCase();
    const value = rest.trim();
    if (field === 'sitemap' && value && sitemaps.length < MAX_SHOWN_LINES) sitemaps.push(value);
    if (!field || field === 'sitemap' || ++shown > MAX_SHOWN_LINES) continue;
    if (field === 'user-agent' && previous !== field) rules.push({ user_agents: [], allow: [], disallow: [] });
    const list = field === 'allow' || field === 'disallow' ? field : 'user_agents';
    if (value) rules.at(-1)?.[list].push(value);
    previous = field;
  }
  return { rules, sitemaps };
}
