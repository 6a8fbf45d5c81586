import { SECOND, systemClock } from '../../../core/clock.ts';
import { createLogger } from '../../../infra/process/logger.ts';
import { stopRequest } from '../../../infra/process/stop-request.ts';
import { readWorkerConfig, type WorkerFlags, type WorkerSetup } from './config.ts';

const HAND_BACK_LIMIT_MS = 15 * SECOND;

export const stopLimitOf = ({ settings }: WorkerSetup): number => settings.graceMs + HAND_BACK_LIMIT_MS;

/** Works until a signal says to stop, or the server turns the worker away. */
export async function work(flags: WorkerFlags): Promise<void> {
  const config = readWorkerConfig(process.env, flags);
  const logger = createLogger(config.logLevel);
  const stopRequested = stopRequest(logger, stopLimitOf(config));

  const { startWorker } = await import('./start-worker.ts');
  const worker = await startWorker(config, systemClock, logger);
  console.log(`crawlbook worker serves ${worker.serves.join(', ')} for ${config.url}`);

  await Promise.race([stopRequested, worker.finished]);
  await worker.stop();
  logger.info('Stopped');
}
