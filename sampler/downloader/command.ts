import { Command } from 'commander';
import { SECOND, systemClock } from '../../core/clock.ts';
import { stopRequest } from '../../infra/lifecycle.ts';
import { createLogger } from '../../infra/logger.ts';
import { readDownloaderConfig, type DownloaderFlags } from './config.ts';

const SHUTDOWN_LIMIT_MS = 30 * SECOND;

export const downloaderCommand = (): Command =>
  new Command('downloader')
    .description('fetch and render pages for the sampler, with Chromium')
    .option('--host <address>', 'address to listen on (DOWNLOADER_HOST, default 127.0.0.1)')
    .option('--port <number>', 'port to listen on (DOWNLOADER_PORT, default 3200)')
    .addHelpText('after', '\nThe other settings are environment variables: see docs/sampler/downloader.md.')
    .action(serveDownloader);

async function serveDownloader(flags: DownloaderFlags): Promise<void> {
  const config = readDownloaderConfig(process.env, flags);
  const logger = createLogger(config.logLevel);
  const stopRequested = stopRequest(logger, SHUTDOWN_LIMIT_MS);

  // Loaded only now, so that --help and a bad setting answer at once.
  const { startDownloader } = await import('./app.ts');
  const downloader = await startDownloader(config, systemClock, logger);
  console.log(`crawlbook downloader is ready at ${downloader.url}`);

  await stopRequested;
  await downloader.stop();
  logger.info('Stopped');
}
