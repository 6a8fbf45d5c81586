import robotsParserModule from 'robots-parser';
import { toStorableText } from '../../core/text.ts';
import type { RobotsCopy } from '../contracts/judgement.ts';
import { decodeRaw, startsLikeHtml } from './decode.ts';
import type { RenderReply } from './render-port.ts';

// The package's types describe a default export, which its CommonJS file does not have.
const robotsParser = robotsParserModule as unknown as (
  url: string,
  text: string,
) => { isAllowed(url: string): boolean | undefined };

const MAX_ROBOTS_BYTES = 500 * 1024;
const MAX_SHOWN_LINES = 1000;

type Group = RobotsCopy['rules'][number];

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

  const text = textOf(reply);
  const read = readRobots(text);
  // Many apps answer every path with their shell.
  if (startsLikeHtml(reply.body) && read.rules.length === 0) return { ...empty, access: 'allow_all' };
  return { ...empty, ...read, access: 'rules', text };
}

function textOf({ body, incomplete }: RenderReply): string {
  const head = body.subarray(0, MAX_ROBOTS_BYTES);
  // Half a line would be another rule than the site wrote.
  const isCut = incomplete || body.length > head.length;
  const whole = isCut ? head.subarray(0, Math.max(head.lastIndexOf(0x0a), head.lastIndexOf(0x0d)) + 1) : head;
  return toStorableText(decodeRaw({ body: whole, contentType: 'text/plain; charset=utf-8' }));
}

/** Only a `User-agent` line after a rule ends a group. The groups that bind crawlbook are kept whatever their size. */
export function readRobots(text: string): Pick<RobotsCopy, 'rules' | 'sitemaps'> {
  const groups: Group[] = [];
  const sitemaps: string[] = [];
  let previous = '';
  for (const line of text.split(/[\r\n]+/)) {
    const [, name, rest = ''] = /^(user-agent|allow|disallow|sitemap)\s*:([^#]*)/i.exec(line.trim()) ?? [];
    const field = name?.toLowerCase();
    const value = rest.trim();
    if (field === 'sitemap' && value && sitemaps.length < MAX_SHOWN_LINES) sitemaps.push(value);
    if (!field || field === 'sitemap') continue;
    if (field === 'allow' || field === 'disallow') {
      // No path starts with anything else.
      if (/^[/*]/.test(value)) groups.at(-1)?.[field].push(value);
    } else {
      if (previous !== field) groups.push({ user_agents: [], allow: [], disallow: [] });
      if (value) groups.at(-1)?.user_agents.push(value);
    }
    previous = field;
  }

  const binding = new Set(bindingGroups(groups));
  let otherLines = 0;
  const fits = ({ user_agents, allow, disallow }: Group) =>
    (otherLines += Math.max(1, user_agents.length) + allow.length + disallow.length) <= MAX_SHOWN_LINES;
  return { rules: groups.filter((group) => binding.has(group) || fits(group)), sitemaps };
}

function bindingGroups(groups: Group[]): Group[] {
  const addressedTo = (token: RegExp) => groups.filter((group) => group.user_agents.some((agent) => token.test(agent)));
  const own = addressedTo(/^crawlbook(?![\w-])/i);
  return own.length > 0 ? own : addressedTo(/^\*(?!\S)/);
}

/**
 * Whether `rules` allow an address. robots-parser departs from RFC 9309 on groups and on percent-encoding, so it gets
 * one group, with both sides spelt alike. Both stand behind `/?`, where it does not drop an address's last `?`.
 */
export function matcherOf(rules: Group[]): (url: URL) => boolean {
  const lines = bindingGroups(rules).flatMap((group) =>
    (['allow', 'disallow'] as const).flatMap((field) =>
      group[field].flatMap(spellingsOf).map((pattern) => `${field}: /?${pattern}`),
    ),
  );
  const parsed = robotsParser('/robots.txt', `user-agent: *\n${lines.join('\n')}`);
  return (url) => {
    const path = url.href.slice(url.origin.length).replace(/#.*/, '');
    const spelling = withPlainQuerySlashes(encode(path));
    return spelling === '/robots.txt' || parsed.isAllowed(`/?${spelling}`) === true;
  };
}

function spellingsOf(rule: string): string[] {
  const end = rule.endsWith('$') ? '$' : '';
  const pattern = withPlainQuerySlashes(rule.replace(/\$$/, '').split(/\*+/).map(encode).join('*')) + end;
  // A wildcard may pass over the `?`, and the `%2F` behind it then stands in the query.
  const wildcard = pattern.lastIndexOf('*', pattern.indexOf('%2F'));
  if (wildcard < 0 || !pattern.includes('%2F')) return [pattern];
  return [pattern, withPlainQuerySlashes(`${pattern.slice(0, wildcard)}*?${pattern.slice(wildcard)}`)];
}

/** Section 2.2.2: unreserved characters stand for themselves, delimiters stay as written, and the rest is encoded. */
function encode(text: string): string {
  return text.replace(/%([\da-fA-F]{2})|[^\w.~/?&=-]/gu, (found, hex: string | undefined) => {
    if (hex === undefined) return Buffer.from(found).toString('hex').toUpperCase().replace(/../g, '%$&');
    const character = String.fromCharCode(parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : found.toUpperCase();
  });
}

/** A slash delimits nothing in a query, so there it equals `%2F`. */
const withPlainQuerySlashes = (text: string) => text.replace(/\?.*/, (query) => query.replaceAll('%2F', '/'));
