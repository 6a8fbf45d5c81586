import { HOUR, SECOND } from '../../core/clock.ts';
import { startLoop } from '../../infra/background-loop.ts';
import type { Stores } from '../../infra/stores.ts';
import { claimDue, deliver, trimOutbox, type DeliverySettings } from './outbox.ts';

// Also the pace: a message a second to each webhook, which Slack and Feishu both allow.
const POLL_MS = SECOND;

export function startDelivery({ db, clock, logger }: Stores, settings: DeliverySettings): { stop(): Promise<void> } {
  // By webhook, so that a slow receiver delays only its own messages.
  const sending = new Map<string, Promise<void>>();
  let nextTrim = 0;

  const loop = startLoop({ name: 'webhooks', idleMs: POLL_MS, logger }, async () => {
    const now = clock.now();
    if (now.getTime() >= nextTrim) {
      await trimOutbox(db, now);
      nextTrim = now.getTime() + HOUR;
    }
    if (settings.webhooks === 'off') return false;
    for (const claim of await claimDue(db, now, [...sending.keys()])) {
      const attempt = deliver(db, clock, settings, claim)
        .catch((err: unknown) =>
          logger.error({ err }, 'The outcome of a delivery was not stored. It will be sent again'),
        )
        .finally(() => sending.delete(claim.webhook_id));
      sending.set(claim.webhook_id, attempt);
    }
    return false;
  });

  return {
    async stop() {
      await loop.stop();
      await Promise.all(sending.values());
    },
  };
}
