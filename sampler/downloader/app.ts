import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import type { Clock } from '../../core/clock.ts';
import { renderRequestSchema, renderResponseSchema } from '../contracts/render.ts';
import { AppError } from '../../core/errors.ts';
import { answerError } from '../../infra/http/errors.ts';
import { probeRoutes } from '../../infra/http/probes.ts';
import { createServer } from '../../infra/http/server.ts';
import type { Chromium } from './browser/chromium.ts';
import { renderPage } from './browser/render-page.ts';
import { DownloadFailure } from './failures.ts';
import { fetchRaw } from './fetch-raw.ts';
import { createHostLimiter } from './host-limiter.ts';
import { createDialer } from './network/dialer.ts';
import type { DownloaderSettings } from './settings.ts';
import { createSlots } from './slots.ts';

const MAX_REQUEST_BYTES = 64 * 1024;
const MAX_RAW_FETCHES = 16;

export function buildDownloaderApp(settings: DownloaderSettings, chromium: Chromium, clock: Clock, logger: Logger) {
  const fetching = { settings, dial: createDialer(settings.network) };
  const takeToken = createHostLimiter(settings.hostLimit, clock);
  const inRenderSlot = createSlots(settings.maxRenders);
  const inRawSlot = createSlots(MAX_RAW_FETCHES);

  const app = createServer(logger);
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
      const { finalUrl, contentType, body, ...rest } = await (request.body.should_render
        ? inRenderSlot(() => renderPage(url, chromium, fetching))
        : inRawSlot(() => fetchRaw(url, fetching)));
      return { ...rest, final_url: finalUrl, content_type: contentType, body_base64: body.toString('base64') };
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
