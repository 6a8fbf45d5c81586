import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { SECOND, systemClock } from '../../core/clock.ts';
import { StartupError, stopRequest } from '../../infra/lifecycle.ts';
import { createLogger } from '../../infra/logger.ts';
import { warnOfShortToken } from '../../infra/settings.ts';
import { hasEveryRole, readConfig, requireSharedStores, rolesOf, type Flags } from '../wiring/config.ts';
import { readMediaPlace } from '../wiring/media-config.ts';
import type { Service } from '../wiring/service.ts';
import { readWorkerConfig, readWorkerSetup, type WorkerFlags, type WorkerSetup } from './worker-config.ts';

const SHUTDOWN_LIMIT_MS = 30 * SECOND;

/** Serves until a signal says to stop. */
export async function serve(flags: Flags & { worker?: boolean; media?: string }): Promise<void> {
  const config = readConfig(process.env, flags);
  const roles = rolesOf(config);
  requireSharedStores(config);
  if (flags.worker && !roles.includes('api'))
    throw new StartupError('--worker needs the role api in this process. Run `crawlbook worker` instead.');
  const workerFlags = { dataDir: config.dataDir, media: flags.media };
  const workerSetup = flags.worker ? readWorkerSetup(process.env, workerFlags) : undefined;
  const media = roles.includes('api') ? readMediaPlace(process.env, config.dataDir, flags.media) : null;
  const logger = createLogger(config.logLevel);
  warnOfShortToken(logger, 'CRAWLBOOK_ADMIN_TOKEN', config.adminToken);
  const stopRequested = stopRequest(logger, SHUTDOWN_LIMIT_MS + (workerSetup ? stopLimitOf(workerSetup) : 0));

  // With no core to spare, the collector's helper threads spin while they wait for each other.
  if (availableParallelism() <= 2) setFlagsFromString('--no-parallel-scavenge');
  // V8 would place a report's short-lived objects in the old generation, from where they keep all their texts alive.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Loaded only now, so that --help and a bad setting answer at once.
  const startOwnWorker = workerSetup && (await prepareWorker(workerSetup, logger));
  const { startService } = await import('../wiring/service.ts');
  const service = await startService({ ...config, media }, systemClock, logger);
  try {
    const worker = await startOwnWorker?.(service);
    const name = hasEveryRole(config) ? 'crawlbook' : `crawlbook (${roles.join(', ')})`;
    console.log(`${name} is ready at ${(roles.includes('api') && config.publicUrl) || service.url}`);
    if (service.sqlUrl) console.log(`ClickHouse clients can connect at ${service.sqlUrl}`);
    if (service.setupUrl) console.log(`Create the first admin with this one-time link: ${service.setupUrl}`);
    if (worker) console.log(`Its worker serves ${worker.serves.join(', ')}`);

    await Promise.race([stopRequested, worker?.finished ?? stopRequested]);
    // First, while there is a server to take its last reports.
    await worker?.stop();
  } finally {
    await service.stop();
  }
  logger.info('Stopped');
}

/** Finds yt-dlp, the folder and the media store before the service starts, so that a fault is told at once. */
async function prepareWorker(setup: WorkerSetup, logger: Logger) {
  const { checkWorkplace, openCrawler, startWorker } = await import('./start-worker.ts');
  const crawler = await openCrawler(setup, systemClock, logger);
  await checkWorkplace(setup, systemClock, logger);
  return ({ url, app }: Service) =>
    startWorker({ ...setup, url, token: app.ownWorkerToken }, systemClock, logger, crawler);
}

const HAND_BACK_LIMIT_MS = 15 * SECOND;

const stopLimitOf = ({ settings }: WorkerSetup): number => settings.graceMs + HAND_BACK_LIMIT_MS;

/** Works until a signal says to stop, or the server turns the worker away. */
export async function work(flags: WorkerFlags & { check?: boolean }): Promise<void> {
  if (flags.check) {
    const { checkWorker, printFindings } = await import('./check-worker.ts');
    return printFindings(await checkWorker(process.env, flags, systemClock));
  }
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
