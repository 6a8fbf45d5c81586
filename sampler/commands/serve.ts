import { SECOND, systemClock } from '../../core/clock.ts';
import type { ServiceFlags } from '../../infra/process/service-settings.ts';
import { createLogger } from '../../infra/process/logger.ts';
import { warnOfShortToken } from '../../infra/process/short-token.ts';
import { stopRequest } from '../../infra/process/stop-request.ts';
import { readSamplerConfig } from './config.ts';

const SHUTDOWN_LIMIT_MS = 30 * SECOND;

/** Serves until a signal says to stop. */
export async function serveSampler(flags: ServiceFlags): Promise<void> {
  const config = readSamplerConfig(process.env, flags);
  const logger = createLogger(config.logLevel);
  warnOfShortToken(logger, 'CRAWLBOOK_ADMIN_TOKEN', config.adminToken);
  warnOfShortToken(logger, 'SAMPLER_PARTNER_TOKEN', config.partnerToken);
  const stopRequested = stopRequest(logger, SHUTDOWN_LIMIT_MS);

  // Loaded only now, so that a bad setting answers at once.
  const { startSampler } = await import('./service.ts');
  const sampler = await startSampler(config, process.env, systemClock, logger);
  console.log(`crawlbook sampler is ready at ${config.publicUrl ?? sampler.url}`);
  if (sampler.signInUrl) console.log(`Sign in with this link, whose token also opens the API: ${sampler.signInUrl}`);

  await stopRequested;
  await sampler.stop();
  logger.info('Stopped');
}
