import { MINUTE, SECOND } from '../core/clock.ts';
import { doublingPause, retryAfterMs } from '../core/retry.ts';
import { startLoop, type BackgroundLoop } from '../infra/background-loop.ts';
import type { SamplerContext } from './context.ts';
import type { DomainRule } from './contracts/sampler.ts';
import { jsonEndpoint, whyUnanswered } from './endpoint.ts';
import { acknowledge, leaseCallbacks, sendAgain, type LeasedCallback } from './tables/outbox.ts';
import { findRule, refuseUnjudged } from './tables/rules.ts';
import { after } from './tables/values.ts';

const AT_ONCE = 16;
const TIME_LIMIT_MS = 10 * SECOND;
const LONGEST_PAUSE_MS = 10 * MINUTE;

/** Sends each rule as it stands at that moment, until the receiver answers 2xx. */
export function startCallbacks({ db, clock, logger, instanceId }: SamplerContext, callbackUrl: string): BackgroundLoop {
  const { url, headers } = jsonEndpoint(callbackUrl);

  async function failureOfSending(rule: DomainRule): Promise<{ error: string; waitMs: number } | null> {
    try {
      const signal = AbortSignal.timeout(TIME_LIMIT_MS);
      const answer = await fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify(rule),
        redirect: 'manual',
        signal,
      });
      await answer.body?.cancel();
      if (answer.ok) return null;
      return { error: `HTTP ${answer.status}`, waitMs: retryAfterMs(answer.headers, clock.now()) ?? 0 };
    } catch (error) {
      return { error: whyUnanswered(error), waitMs: 0 };
    }
  }

  async function deliver(callback: LeasedCallback): Promise<void> {
    const { domain, attempt_count } = callback;
    const rule = (await findRule(db, domain)) ?? refuseUnjudged(domain);
    const failure = await failureOfSending(rule);
    if (!failure) return acknowledge(db, clock.now(), callback, rule.version);
    logger.warn({ domain, attempt_count, error: failure.error }, 'A callback failed and will be sent again');
    const askedMs = Math.min(failure.waitMs, LONGEST_PAUSE_MS);
    const pauseMs = Math.max(doublingPause(attempt_count, SECOND, LONGEST_PAUSE_MS), askedMs);
    await sendAgain(db, callback, after(clock.now(), pauseMs), failure.error);
  }

  return startLoop({ name: 'callbacks', idleMs: SECOND / 2, logger }, async () => {
    const callbacks = await leaseCallbacks(db, clock.now(), instanceId, AT_ONCE);
    for (const result of await Promise.allSettled(callbacks.map(deliver))) {
      if (result.status === 'rejected') throw result.reason;
    }
    return callbacks.length > 0;
  });
}
