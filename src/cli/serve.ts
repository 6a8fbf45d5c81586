import { SECOND, systemClock } from '../core/clock.ts';
import { readConfig, type Flags } from './config.ts';
import { createLogger } from './logger.ts';

const SHORTEST_SAFE_TOKEN = 16;
const SHUTDOWN_LIMIT_MS = 30 * SECOND;
const PARENT_POLL_MS = 200;

/** Serves until a signal says to stop. */
export async function serve(flags: Flags): Promise<void> {
  const config = readConfig(process.env, flags);
  const logger = createLogger(config.logLevel);
  if (config.adminToken && config.adminToken.length < SHORTEST_SAFE_TOKEN) {
    logger.warn(`CRAWLBOOK_ADMIN_TOKEN has under ${SHORTEST_SAFE_TOKEN} characters, so it may be guessed`);
  }

  const stopRequested = reasonToStop().then((reason) => {
    logger.info({ reason }, 'Stopping');
    setTimeout(() => {
      logger.error('Stopping took too long. Unfinished work resumes at the next start');
      process.exit(1);
    }, SHUTDOWN_LIMIT_MS).unref();
  });

  // Loaded only now, so that --help and a bad setting answer at once.
  const { startService } = await import('./service.ts');
  const service = await startService(config, systemClock, logger);
  console.log(`crawlbook is ready at ${config.publicUrl ?? service.url}`);
  if (service.setupUrl) console.log(`Create the first admin with this one-time link: ${service.setupUrl}`);

  await stopRequested;
  await service.stop();
  logger.info('Stopped');
}

function reasonToStop(): Promise<string> {
  return new Promise((resolve) => {
    // A second signal changes nothing: under npm one Ctrl-C can arrive twice, from the terminal and from npm.
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, resolve);

    // npm and npx pass SIGTERM to the shell that they run us in, and Debian's dies without passing it on.
    if (!['start', 'exec'].includes(process.env.npm_command ?? '')) return;
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && resolve('npm ended'), PARENT_POLL_MS).unref();
  });
}
