import { setImmediate } from 'node:timers/promises';
import robotsParserModule from 'robots-parser';
import { DAY } from '../../core/clock.ts';
import { toStorableText } from '../../core/text.ts';
import type { RobotsCopy } from '../contracts/judgement.ts';
import { decodeRaw, startsLikeHtml } from './decode.ts';
import type { JudgeContext, RenderReply } from './render-port.ts';

// The package's types describe a default export, which its CommonJS file does not have.
const robotsParser = robotsParserModule as unknown as (
  url: string,
  text: string,
) => { isAllowed(url: string, agent: string): boolean | undefined };

const ROBOTS_AGENT = 'crawlbook';
const MAX_ORIGINS = 8;

interface OriginRules {
  copy: RobotsCopy;
  allows(url: string): boolean;
}

/** One judgement's way to a site: the render port, and the robots.txt of each origin that it meets. */
export class SiteAccess {
  /** Answers for robots.txt and sitemaps, by which a site that gives one page for every path is recognised. */
  readonly fileReplies: RenderReply[] = [];
  private readonly origins = new Map<string, OriginRules>();
  private readonly context: JudgeContext;

  constructor(context: JudgeContext) {
    this.context = context;
  }

  /** The caller has asked `allows` first. */
  async fetch(url: string, shouldRender: boolean): Promise<RenderReply | null> {
    const { render, signal } = this.context;
    signal?.throwIfAborted();
    const reply = await render(url, shouldRender, signal);
    // One lost answer for robots.txt, the home page or a sitemap would hide the site. A lost render only gives doubt.
    return reply ?? (shouldRender ? null : render(url, false, signal));
  }

  async fetchFile(url: string): Promise<RenderReply | null> {
    const reply = await this.fetch(url, false);
    if (reply?.status === 200 && reply.contentType?.includes('text/html')) this.fileReplies.push(reply);
    return reply;
  }

  async allows(url: URL): Promise<boolean> {
    if (!this.origins.has(url.origin) && this.origins.size >= MAX_ORIGINS) return false;
    const rules = await this.rulesOf(url.origin);
    // Matching against a huge file is slow, and many addresses may be refused in a row.
    await setImmediate();
    this.context.signal?.throwIfAborted();
    return rules.allows(url.href);
  }

  async robotsOf(origin: string): Promise<RobotsCopy> {
    return (await this.rulesOf(origin)).copy;
  }

  private async rulesOf(origin: string): Promise<OriginRules> {
    const known = this.origins.get(origin);
    if (known) return known;
    const copy = await this.currentCopy(`${origin}/robots.txt`);
    const parsed = robotsParser(copy.url, copy.text.replace(/\*+/g, '*'));
    const allows = (url: string) => copy.access !== 'disallow_all' && parsed.isAllowed(url, ROBOTS_AGENT) === true;
    this.origins.set(origin, { copy, allows });
    return { copy, allows };
  }

  private async currentCopy(url: string): Promise<RobotsCopy> {
    const { robots, clock } = this.context;
    const stored = robots?.url === url && robots.access !== 'disallow_all' ? robots : null;
    if (stored && clock.now().getTime() - Date.parse(stored.fetched_at) <= DAY) return stored;
    const fetched = toRobotsCopy(url, await this.fetchFile(url), clock.now());
    return fetched.access === 'disallow_all' && stored ? stored : fetched;
  }
}

const MAX_ROBOTS_BYTES = 500 * 1024;
const MAX_SHOWN_LINES = 1000;

/** Applies the status and size rules of RFC 9309 to an answer for robots.txt. */
function toRobotsCopy(url: string, reply: RenderReply | null, now: Date): RobotsCopy {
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
