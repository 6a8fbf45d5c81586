import { setImmediate } from 'node:timers/promises';
import { DAY } from '../../core/clock.ts';
import type { RobotsCopy } from '../contracts/judgement.ts';
import { PageFault, type JudgeContext, type RenderReply } from './render-port.ts';
import { matcherOf, readRobots, toRobotsCopy } from './robots.ts';

const MAX_ORIGINS = 10;

export class OutOfTime extends Error {}

interface OriginRules {
  copy: RobotsCopy;
  allows(url: URL): boolean;
}

/** One judgement's way to a site: the render port, and the robots.txt of each origin that it meets. */
export class SiteAccess {
  /** Answers for robots.txt and sitemaps, by which a site that gives one page for every path is recognised. */
  readonly fileReplies: RenderReply[] = [];
  /** By address, the error answers that left a robots.txt unread. They are all that such an origin shows. */
  readonly robotsErrors = new Map<string, RenderReply>();
  /** The addresses that make the downloader fail. `fetch` gives null for them. */
  readonly faulty = new Set<string>();
  /** Resolves when a request first gets no answer, before it is tried again. */
  readonly firstSilence: Promise<void>;
  private noteSilence?: () => void;
  private readonly origins = new Map<string, Promise<OriginRules>>();
  private readonly context: JudgeContext;
  private timeLeftMs: number;
  private countedUntil = -Infinity;

  constructor(context: JudgeContext, deadlineMs: number) {
    this.context = context;
    this.timeLeftMs = deadlineMs;
    this.firstSilence = new Promise((resolve) => (this.noteSilence = resolve));
  }

  /** The caller has asked `allows` first. Throws `OutOfTime` once the deadline has passed. */
  async fetch(url: string, shouldRender: boolean, signal = this.context.signal): Promise<RenderReply | null> {
    const reply = await this.ask(url, shouldRender, signal);
    // One lost answer for robots.txt, the home page or a sitemap would hide the site. A lost render only gives doubt.
    if (reply || shouldRender || this.faulty.has(url)) return reply;
    this.noteSilence?.();
    return this.ask(url, false, signal);
  }

  private async ask(url: string, shouldRender: boolean, signal: AbortSignal | undefined): Promise<RenderReply | null> {
    signal?.throwIfAborted();
    if (this.timeLeftMs <= 0) throw new OutOfTime();
    try {
      return await this.context.render(url, shouldRender, signal, (ms) => this.spend(ms));
    } catch (error) {
      if (!(error instanceof PageFault)) throw error;
      this.faulty.add(url);
      return null;
    }
  }

  /** Time that requests spend side by side counts once. */
  private spend(ms: number): void {
    const now = this.context.clock.now().getTime();
    this.timeLeftMs -= Math.max(0, Math.min(ms, now - this.countedUntil));
    this.countedUntil = now;
  }

  async fetchFile(url: string, signal?: AbortSignal): Promise<RenderReply | null> {
    const reply = await this.fetch(url, false, signal);
    if (reply?.status === 200 && reply.contentType?.includes('text/html')) this.fileReplies.push(reply);
    return reply;
  }

  async allows(url: URL): Promise<boolean> {
    return (await this.refusalOf(url)) === null;
  }

  /** Why an address may not be fetched. `hasAnswered`: a redirect has already brought an answer from it. */
  async refusalOf(url: URL, { hasAnswered = false } = {}) {
    if (!this.origins.has(url.origin) && this.origins.size >= MAX_ORIGINS) return 'redirect';
    const { copy, allows } = await this.rulesOf(url.origin);
    // Matching against a huge file is slow, and many addresses may be refused in a row.
    await setImmediate();
    this.context.signal?.throwIfAborted();
    if (copy.access !== 'disallow_all') return allows(url) ? null : 'robots_disallowed';
    return copy.status === null && !hasAnswered && !this.faulty.has(copy.url) ? 'no_answer' : 'robots_unreachable';
  }

  async robotsOf(origin: string): Promise<RobotsCopy> {
    return (await this.rulesOf(origin)).copy;
  }

  /** Asks for the robots.txt of these origins side by side while `work` runs, and then gives up those still open. */
  async askingAhead<Result>(origins: string[], work: () => Promise<Result>): Promise<Result> {
    const done = new AbortController();
    const signal = AbortSignal.any([done.signal, ...(this.context.signal ? [this.context.signal] : [])]);
    const asked = Promise.allSettled(origins.map((origin) => this.rulesOf(origin, signal)));
    try {
      return await work();
    } finally {
      done.abort();
      await asked;
    }
  }

  private rulesOf(origin: string, signal?: AbortSignal): Promise<OriginRules> {
    const rules =
      this.origins.get(origin) ??
      this.currentCopy(`${origin}/robots.txt`, signal).then(
        (copy) => ({ copy, allows: matcherOf(copy.rules) }),
        (error: unknown) => {
          this.origins.delete(origin);
          throw error;
        },
      );
    this.origins.set(origin, rules);
    return rules;
  }

  private async currentCopy(url: string, signal: AbortSignal | undefined): Promise<RobotsCopy> {
    const { robots, clock } = this.context;
    // An earlier version may have stored only a part of the rules.
    const stored =
      robots?.url === url && robots.access !== 'disallow_all' ? { ...robots, ...readRobots(robots.text) } : null;
    if (stored && clock.now().getTime() - Date.parse(stored.fetched_at) <= DAY) return stored;
    const reply = await this.fetchFile(url, signal);
    const fetched = toRobotsCopy(url, reply, clock.now());
    if (reply && fetched.access === 'disallow_all') this.robotsErrors.set(url, reply);
    return fetched.access === 'disallow_all' && stored ? stored : fetched;
  }
}
