import type { AddressInfo } from 'node:net';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import type { Clock } from '../../core/clock.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { answerError } from '../../infra/http/errors.ts';
import { probeRoutes } from '../../infra/http/probes.ts';
import { createServer, drain } from '../../infra/http/server.ts';
import { listenerAt, startOrClose, StartupError } from '../../infra/lifecycle.ts';
import { renderRequestSchema, renderResponseSchema } from '../contracts/render.ts';
import { startChromium, type Chromium } from './browser/chromium.ts';
import { createRenderer } from './browser/renderer.ts';
import type { DownloaderConfig, DownloaderSettings } from './config.ts';
import { DownloadFailure, firstLineOf } from './failures.ts';
import { fetchRaw } from './fetch-raw.ts';
import { createHostLimiter } from './host-limiter.ts';
import { createSlots } from './slots.ts';
import { createAgents } from './network/agents.ts';
import { createDialer } from './network/dialer.ts';

const SANDBOX_ADVICE =
  'its sandbox is not available to this user. Allow user namespaces, or set DOWNLOADER_SANDBOX=off in a container.';

interface Downloader {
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
      logger.warn('Chromium runs without its sandbox. Before rendering unknown sites, see docs/sampler/downloader.md');

    const app = buildDownloaderApp(config, chromium, clock, logger);
    teardown.add(() => drain(app));
    await listener.listen(app);

    const bound = app.server.address() as AddressInfo;
    if (!/^(127\.|::1$)/.test(bound.address)) logger.warn('The downloader has no sign-in, and listens beyond loopback');
    const name = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
    return { url: `http://${name}:${bound.port}`, stop: teardown.run };
  });
}

const MAX_REQUEST_BYTES = 64 * 1024;

export function buildDownloaderApp(settings: DownloaderSettings, chromium: Chromium, clock: Clock, logger: Logger) {
  const dial = createDialer(settings.network);
  const fetching = { settings, dial, agents: createAgents(dial, settings.verifiesTls) };
  const takeToken = createHostLimiter(settings.hostLimit, clock);
  const renderer = createRenderer(chromium, fetching);
  const inRawSlot = createSlots(settings.maxFetches);

  const app = createServer(logger);
  app.addHook('onClose', async () => {
    for (const agent of Object.values(fetching.agents)) agent.destroy();
    await renderer.close();
  });
  app.setNotFoundHandler(() => {
    throw new AppError('not_found', 'NOT_FOUND', 'The downloader has POST /v1/render, GET /healthz and GET /readyz.');
  });

  probeRoutes(app, logger, 'Check that Chromium runs', { chromium: () => chromium.browser() });
  app.post(
    '/v1/render',
    {
      onRequest: refuseWebPages,
      errorHandler: answerFailure,
      bodyLimit: MAX_REQUEST_BYTES,
      schema: { body: renderRequestSchema, response: { 200: renderResponseSchema } },
    },
    async (request) => {
      const url = new URL(request.body.url);
      takeToken(url.hostname);
      const { finalUrl, contentType, body, failedDataCalls, navigationTargets, ...rest } = await (request.body
        .should_render
        ? renderer.render(url)
        : inRawSlot(() => fetchRaw(url, fetching)));
      return {
        ...rest,
        final_url: finalUrl,
        content_type: contentType,
        body_base64: body.toString('base64'),
        failed_data_calls: failedDataCalls,
        navigation_targets: navigationTargets,
      };
    },
  );
  return app;
}

/** A browser sends Origin with every POST, also from a page whose name was rebound to this machine. */
async function refuseWebPages({ headers }: FastifyRequest): Promise<void> {
  if (headers.origin === undefined && headers['sec-fetch-site'] === undefined) return;
  throw new AppError('forbidden', 'NOT_FOR_BROWSERS', 'The downloader takes no requests from web pages.');
}

function answerFailure(error: FastifyError | DownloadFailure, request: FastifyRequest, reply: FastifyReply): void {
  if (!(error instanceof DownloadFailure)) return void answerError(error, request, reply);
  const { status, code, message, retryAfterSeconds } = error;
  if (code === 'DOWNLOADER_FAILED') request.log.error(message);
  if (retryAfterSeconds) reply.header('retry-after', retryAfterSeconds);
  reply.status(status).send({ error: { code, message } });
}
