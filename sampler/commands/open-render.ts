import type { Logger } from 'pino';
import { MINUTE, SECOND, type Clock } from '../../core/clock.ts';
import { downloaderAt, waitingOut } from '../downloader-client.ts';
import type { RenderPort } from '../judge/render-port.ts';
import { tellingPageFaults } from '../page-faults.ts';
import { readSamplerConfig } from './config.ts';

const PATIENCE_MS = { rate_limit: 10 * MINUTE, outage: 10 * SECOND };

interface OpenedRender {
  render: RenderPort;
  /** Known only of the built-in downloader. */
  maxRenders?: number;
  close(): Promise<void>;
}

/** The downloader at `url`, or else one that is started in this process, on a free loopback port. */
export async function openDownloader(
  url: string | undefined,
  env: NodeJS.ProcessEnv,
  clock: Clock,
  logger: Logger,
): Promise<OpenedRender> {
  const portTo = (address: string) => tellingPageFaults(downloaderAt(address, clock), clock);
  if (url) return { render: portTo(url), close: async () => undefined };
  const { readDownloaderConfig } = await import('../downloader/config.ts');
  const config = readDownloaderConfig(env, { host: '127.0.0.1', port: '0' });
  const { startDownloader } = await import('../downloader/app.ts');
  const downloader = await startDownloader(config, clock, logger);
  return { render: portTo(downloader.url), maxRenders: config.maxRenders, close: downloader.stop };
}

/** For a command: it waits out rate limits, and throws soon when the downloader is down. */
export async function openRender(env: NodeJS.ProcessEnv, clock: Clock, logger: Logger): Promise<OpenedRender> {
  const { render, close } = await openDownloader(readSamplerConfig(env).downloaderUrl, env, clock, logger);
  return { render: waitingOut(render, PATIENCE_MS), close };
}
