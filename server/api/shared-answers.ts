// Equal reads share one computation, so that many open tabs cost little more than one.
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { MINUTE, SECOND } from '../../core/clock.ts';
import type { Actor } from '../../core/roles.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { Api } from './context.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who gets the same answer, among those who may call the route. It follows from the handler: see `shared`. */
    sharedBy?: 'everyone' | 'role';
  }
}

/** All that tells two shared answers apart. There is no reply, no header and no caller's name. */
interface Question<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
}

const sharedHandlers = new WeakMap<object, 'everyone' | 'role'>();

/** For a route that only reads and returns JSON, and gives the same answer to all who may call it. */
export function shared<Params, Query, Body, Result>(
  read: (question: Question<Params, Query, Body>) => Result,
): typeof read {
  sharedHandlers.set(read, 'everyone');
  return read;
}

/** The same, for an answer that depends on the caller's role. */
export function sharedByRole<Params, Query, Body, Result>(
  read: (question: Question<Params, Query, Body> & { actor: Pick<Actor, 'role'> }) => Result,
): typeof read {
  sharedHandlers.set(read, 'role');
  return read;
}

/** Notes in each route's config whether it is shared. Call it before any hook that wraps handlers. */
export function markSharedRoutes(api: Api): void {
  api.addHook('onRoute', (route) => {
    const sharedBy = sharedHandlers.get(route.handler);
    if (sharedBy) route.config = { ...route.config, sharedBy };
  });
}

const KEPT = { ttl: MINUTE, max: 1000, maxSize: 32 * 1024 ** 2 };
// Two, so that one slow computation does not hold up the read that follows a change.
const EQUAL_AT_ONCE = 2;

// Times are elapsed time, not the injected clock's: they are measured against the timers of a browser.
interface Answer {
  json: Buffer;
  begunAt: number;
  endedAt: number;
}

interface Computation {
  /** Infinity while it waits its turn. */
  begunAt: () => number;
  answer: Promise<Answer>;
}

/** The result gives an answer whose computation began at `since` or later. A failure is shared, but not kept. */
function createSharing() {
  const kept = new LRUCache<string, Answer>({ ...KEPT, sizeCalculation: ({ json }, key) => json.length + key.length });
  const underWay = new Map<string, { turns: PQueue; latest: Computation }>();

  return (key: string, since: number, compute: () => Promise<Buffer>): Answer | Promise<Answer> => {
    const known = kept.get(key);
    if (known && known.begunAt >= since) return known;
    const { turns = new PQueue({ concurrency: EQUAL_AT_ONCE }), latest } = underWay.get(key) ?? {};
    if (latest && latest.begunAt() >= since) return latest.answer;

    if (!latest) turns.once('idle', () => underWay.delete(key));
    let begunAt = Infinity;
    const answer = turns.add(async () => {
      begunAt = performance.now();
      const computed = { json: await compute(), begunAt, endedAt: performance.now() };
      kept.set(key, computed);
      return computed;
    });
    underWay.set(key, { turns, latest: { answer, begunAt: () => begunAt } });
    return answer;
  };
}

const maxAgeMsOf = ({ headers }: FastifyRequest) =>
  Number(/(?:^|,)\s*max-age=(\d+)\s*(?:,|$)/i.exec(headers['cache-control'] ?? '')?.[1] ?? 0) * SECOND;

/**
 * Applies `config.sharedBy` to the routes added after this. An answer is computed after its request arrived, unless
 * that allows an older one with `Cache-Control: max-age`. So processes need not tell each other of changes.
 */
export function shareAnswers(api: Api): void {
  const share = createSharing();
  let changedAt = 0;

  api.addHook('onSend', async ({ method, routeOptions: { config } }, { statusCode }) => {
    const mayHaveChanged = method !== 'GET' && method !== 'HEAD' && statusCode < 400 && !config.sharedBy;
    // A crawler's calls never cease, and would leave nothing to share.
    if (mayHaveChanged && config.access !== 'crawl') changedAt = performance.now();
  });

  api.addHook('onRoute', (route) => {
    const { sharedBy } = route.config ?? {};
    if (!sharedBy) return;
    const read = route.handler as (request: object) => unknown;

    route.handler = async (request, reply) => {
      const { params, query, body } = request;
      const actor = sharedBy === 'role' ? { role: request.actor.role } : undefined;
      const key = JSON.stringify([request.method, request.url, body, actor]);
      const since = Math.max(changedAt, performance.now() - maxAgeMsOf(request));
      // Others may be waiting for it, so it goes on if this client leaves.
      const compute = () =>
        runAsBackground(async () => Buffer.from(reply.serialize(await read({ params, query, body, actor })) as string));
      const { json, endedAt } = await share(key, since, compute);
      reply.type('application/json; charset=utf-8').header('answer-age-ms', Math.round(performance.now() - endedAt));
      return json;
    };
  });
}
