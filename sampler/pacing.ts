import { EventEmitter, once } from 'node:events';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { SECOND } from '../core/clock.ts';
import { sumOf } from '../core/collections.ts';
import { DownloaderDelay } from './downloader-client.ts';
import type { RenderPort } from './judge/render-port.ts';

const DEFAULT_RENDERS = 16;
const FEWEST_RENDERS = 4;
const GROWTH_EVERY_MS = 5 * SECOND;
/** A silent host holds up to four fetches until they time out. */
const FETCHES_PER_RENDER = 8;
/** About half of a judgement's time goes to raw fetches, so twice as many keep the renders going. */
const WORKING_PER_RENDER = 2;
const JUDGEMENTS_PER_SLOT = 8;
const SLOW_HOST_MS = 3 * SECOND;
const MAX_HELD_BYTES = 128 * 1024 * 1024;
/** These go on when too much is held, since only a judgement's end frees its pages. */
const LARGEST_THAT_GO_ON = 4;

export interface PacingLimits {
  /** Judgements at once. Without it, as many as keep the downloader busy. */
  concurrency?: number | undefined;
  /** How many pages the downloader renders at once, where that is known. */
  maxRenders?: number | undefined;
}

interface Progress {
  /** An older judgement's requests go first, so that it ends and frees its pages. */
  priority: number;
  heldBytes: number;
  /** One at a time from the first 429 on, or they would race for the host's next token. */
  requests: PQueue;
  openFetches: Set<{ sentAt: number }>;
  isRateLimited: boolean;
  hasHeard: boolean;
  notBefore: number;
}

/** Shares the downloader among judgements, and says when there is room for another. */
export class Pacing {
  private readonly running = new Set<Progress>();
  private readonly renders = new PQueue();
  private readonly fetches = new PQueue();
  private readonly replies = new PQueue({ concurrency: 1 });
  private readonly endings = new EventEmitter().setMaxListeners(0);
  private readonly mostRenders: number;
  private resizedAt = 0;
  private cutAt = 0;
  private startedCount = 0;

  constructor(
    private readonly downloader: RenderPort,
    private readonly limits: PacingLimits,
    private readonly maxHeldBytes = MAX_HELD_BYTES,
  ) {
    this.mostRenders = limits.maxRenders ?? limits.concurrency ?? DEFAULT_RENDERS;
    this.resize(this.mostRenders);
  }

  get hasRoom(): boolean {
    const { concurrency } = this.limits;
    const slots = concurrency ?? Math.max(this.renders.concurrency, FEWEST_RENDERS);
    if (this.running.size >= slots * JUDGEMENTS_PER_SLOT || this.holdsTooMuch) return false;
    const unlimited = [...this.running].filter(({ isRateLimited }) => !isRateLimited);
    if (concurrency) return unlimited.length < concurrency;

    const slowFrom = performance.now() - SLOW_HOST_MS;
    const working = unlimited.filter(({ openFetches }) => [...openFetches].every(({ sentAt }) => sentAt > slowFrom));
    return working.length < slots * WORKING_PER_RENDER;
  }

  /** Counts a judgement while it runs, and gives it its way to the downloader. */
  async run(judge: (render: RenderPort) => Promise<void>): Promise<void> {
    const progress: Progress = {
      priority: -this.startedCount++,
      heldBytes: 0,
      requests: new PQueue(),
      openFetches: new Set(),
      isRateLimited: false,
      hasHeard: false,
      notBefore: 0,
    };
    this.running.add(progress);
    try {
      await judge((...request) => progress.requests.add(() => this.inTurn(progress, ...request)));
    } finally {
      this.running.delete(progress);
      this.endings.emit('end');
    }
  }

  private get holdsTooMuch(): boolean {
    return sumOf([...this.running], ({ heldBytes }) => heldBytes) > this.maxHeldBytes;
  }

  private async inTurn(progress: Progress, ...request: Parameters<RenderPort>): ReturnType<RenderPort> {
    const [, shouldRender, signal] = request;
    const largerCount = () => [...this.running].filter(({ heldBytes }) => heldBytes > progress.heldBytes).length;
    while (this.holdsTooMuch && largerCount() >= LARGEST_THAT_GO_ON) await once(this.endings, 'end', { signal });
    const pauseMs = progress.notBefore - performance.now();
    if (pauseMs > 0) await sleep(pauseMs, undefined, { signal });

    const slots = shouldRender ? this.renders : this.fetches;
    const reply = await slots.add(() => this.send(progress, ...request), { priority: progress.priority, signal });
    progress.heldBytes += reply?.body.length ?? 0;
    // Each reply is parsed at once. With one for each turn of the event loop, the API is served between them.
    await this.replies.add(() => setImmediate());
    return reply;
  }

  private async send(progress: Progress, ...request: Parameters<RenderPort>): ReturnType<RenderPort> {
    const [, shouldRender] = request;
    const sent = { sentAt: performance.now() };
    if (!shouldRender) progress.openFetches.add(sent);
    try {
      const reply = await this.downloader(...request);
      progress.isRateLimited &&= performance.now() < progress.notBefore;
      if (performance.now() - this.resizedAt >= GROWTH_EVERY_MS) this.resize(this.renders.concurrency + 1);
      return reply;
    } catch (error) {
      if (error instanceof DownloaderDelay) this.noteDelay(progress, error, sent.sentAt);
      throw error;
    } finally {
      progress.openFetches.delete(sent);
      progress.hasHeard = true;
    }
  }

  private noteDelay(progress: Progress, { kind, isBusy, retryAfterMs }: DownloaderDelay, sentAt: number): void {
    progress.isRateLimited = kind === 'rate_limit' && !isBusy;
    if (kind !== 'rate_limit') return;
    progress.requests.concurrency = 1;
    progress.notBefore = performance.now() + retryAfterMs;
    // Other downloaders name no cause, but a host's first request has not used up that host's limit.
    const isOverloaded = isBusy || !progress.hasHeard;
    // Requests that were sent before the last cut say nothing about the size since.
    if (!isOverloaded || sentAt < this.cutAt) return;
    this.cutAt = performance.now();
    this.resize(Math.floor(this.renders.concurrency / 2));
  }

  private resize(renders: number): void {
    this.renders.concurrency = Math.min(Math.max(renders, FEWEST_RENDERS), this.mostRenders);
    this.fetches.concurrency = Math.max(this.renders.concurrency, FEWEST_RENDERS) * FETCHES_PER_RENDER;
    this.resizedAt = performance.now();
  }
}
