import { CrawlbookError } from '../client/index.ts';
import type { RunContext } from './context.ts';
import { backoffMs, pause } from './waiting.ts';

/** Asks the server for as long as it is away, which is no fault of the run's source. */
export async function askPatiently<Answer>(
  { signal, settings, logger }: RunContext,
  warning: string,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  for (let failures = 1; ; failures++) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof CrawlbookError && error.isRetryable)) throw error;
      logger.warn({ reason: error.message }, warning);
      await pause(backoffMs(settings.retryMs, failures, error), signal);
    }
  }
}
