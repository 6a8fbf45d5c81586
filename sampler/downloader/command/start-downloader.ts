import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import type { Clock } from '../../../core/clock.ts';
import { messageOf } from '../../../core/errors.ts';
import { buildDownloaderApp } from '../app.ts';
import { startChromium } from '../browser/chromium.ts';
import { firstLineOf } from '../failures.ts';
import { drain } from '../../../infra/http/server.ts';
import { listenerAt } from '../../../infra/process/listen.ts';
import { StartupError } from '../../../infra/process/startup-error.ts';
import { startOrClose } from '../../../infra/process/teardown.ts';
import type { DownloaderConfig } from './config.ts';

const SANDBOX_ADVICE =
  'its sandbox is not available to this user. Allow user namespaces, or set DOWNLOADER_SANDBOX=off in a container.';

export interface Downloader {
  url: string;
  stop(): Promise<void>;
}

export function startDownloader(config: DownloaderConfig, clock: Clock, logger: Logger): Promise<Downloader> {
  const { chromiumPath, sandbox } = config;
  const listener = listenerAt(config, 'DOWNLOADER_HOST, DOWNLOADER_PORT');
  return startOrClose(logger, async (teardown) => {
    await listener.check();
    const chromium = await startChromium(chromiumPath, sandbox, logger).catch((cause: unknown) => {
      const lacksSandbox =
        sandbox && /sandboxing failed|no usable sandbox|without --no-sandbox/i.test(messageOf(cause));
      throw new StartupError(`Cannot start ${chromiumPath}: ${lacksSandbox ? SANDBOX_ADVICE : firstLineOf(cause)}`, {
        cause,
      });
    });
    teardown.add(() => chromium.close());
    if (!sandbox)
      logger.warn('Chromium runs without its sandbox. Before rendering unknown sites, see docs/downloader.md');

    const app = buildDownloaderApp(config, chromium, clock, logger);
    teardown.add(() => drain(app));
    await listener.listen(app);

    const bound = app.server.address() as AddressInfo;
    if (!/^(127\.|::1$)/.test(bound.address)) logger.warn('The downloader has no sign-in, and listens beyond loopback');
    const name = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
    return { url: `http://${name}:${bound.port}`, stop: teardown.run };
  });
}
