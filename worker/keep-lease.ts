import { CrawlbookError } from '../client/index.ts';
import { SECOND } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import type { RunContext } from './context.ts';
import { pause } from './waiting.ts';

const RENEWALS_PER_LEASE = 4;
// Renewals are also how the dashboard knows that a busy worker is alive.
const LONGEST_INTERVAL_MS = 60 * SECOND;

/**
 * Renews until `until` aborts or the server says that the lease is lost. While the server is away the run goes on,
 * because a late report still counts.
 */
export async function keepLease(
  { client, task, settings, logger }: RunContext,
  until: AbortSignal,
): Promise<'kept' | 'lost'> {
  const intervalMs = Math.min((settings.leaseSeconds * SECOND) / RENEWALS_PER_LEASE, LONGEST_INTERVAL_MS);
  for (;;) {
    await pause(intervalMs, until);
    try {
      await client.renew(task.run_id, { signal: until });
    } catch (error) {
      if (until.aborted) return 'kept';
      if (error instanceof CrawlbookError && ['LEASE_LOST', 'RUN_NOT_FOUND'].includes(error.code)) return 'lost';
      logger.warn({ reason: messageOf(error) }, 'Cannot renew the lease yet');
    }
  }
}
