import Fastify, { LogController, type FastifyBaseLogger, type FastifyError } from 'fastify';
import { serializerCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Logger } from 'pino';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import { BusyError, callers } from '../postgres/lock-waits.ts';
import type { Api } from './api.ts';
import { answerError, refuseUnknownRoute } from './errors.ts';
import {
  briefValidatorCompiler,
  findExcessOfValues,
  namingBodyLimit,
  refuseConnection,
  REQUEST_TIME_LIMIT_MS,
} from './request-limits.ts';

const REQUEST_GRACE_MS = 10 * SECOND;
const IDLE_SWEEP_MS = 50;
const BUSY_RETRY_SECONDS = 5;

// An id of 256 characters, each four bytes and percent-encoded.
const MAX_PARAMETER_LENGTH = 256 * 12;

const DEFAULT_HEADERS = {
  'cache-control': 'no-store',
  // The dashboard brings the rest of its policy in a meta tag, where this directive has no effect.
  'content-security-policy': "frame-ancestors 'none'",
  // Under no-referrer a browser would blank the Origin header, which the same-origin check reads.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** A server without routes that reads JSON, checks it with zod, and answers errors in the API's one shape. */
export function createServer(logger: Logger, { trustedProxies }: { trustedProxies?: string[] | undefined } = {}): Api {
  const loggerInstance: FastifyBaseLogger = logger;
  const app = Fastify({
    loggerInstance,
    logController: new LogController({ disableRequestLogging: !logger.isLevelEnabled('debug') }),
    trustProxy: trustedProxies ?? false,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    requestTimeout: REQUEST_TIME_LIMIT_MS,
    clientErrorHandler: refuseConnection,
    // The stores close after the server, so a request that slips in can still be answered.
    return503OnClosing: false,
    frameworkErrors: (error, request, reply) => void answerError(error, request, reply.headers(DEFAULT_HEADERS)),
  }).withTypeProvider<ZodTypeProvider>();

  app.setValidatorCompiler(briefValidatorCompiler).setSerializerCompiler(serializerCompiler);
  app.setErrorHandler<FastifyError>((error, request, reply) =>
    answerError(namingBodyLimit(error, request), request, reply),
  );
  app.addHook('onRequest', async (_, reply) => void reply.headers(DEFAULT_HEADERS));
  readBodiesAsJson(app);
  limitLockWaits(app);
  return app;
}

/** Tells the database for whom a change is made, so that it waits only briefly, and not for a client that has left. */
function limitLockWaits(app: Api): void {
  app.addHook('preHandler', ({ method, routeOptions: { config } }, { raw }, done) => {
    if (method === 'GET' || method === 'HEAD') return done();
    // Checking its credential may have waited behind a long change.
    if (raw.destroyed) return done(clientLeft());
    const left = new AbortController();
    raw.once('close', () => raw.writableEnded || left.abort(clientLeft()));
    callers.run({ left: left.signal, isPatient: config.isPatient ?? config.access === 'crawl' }, done);
  });
  app.addHook('onError', async (_, reply, error) => {
    if (error instanceof BusyError) reply.header('retry-after', BUSY_RETRY_SECONDS);
  });
}

const clientLeft = () => new AppError('unavailable', 'CLIENT_LEFT', 'The client left while its request was waiting.');

/** Many clients send a JSON content type with every POST, also with those that have no body. */
function readBodiesAsJson(app: Api): void {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, text, done) => {
    const excess = findExcessOfValues(text);
    if (excess) done(excess);
    else if (text === '') done(null, undefined);
    else void parseJson(request, text, done);
  });
}

export function answerUnknownRoutes(app: Api, apiPrefixes: string[]): void {
  // In a hook, so that no complaint about the body comes first.
  app.addHook('onRequest', async (request) => {
    if (request.is404) refuseUnknownRoute(request);
  });
  app.setNotFoundHandler(refuseUnknownRoute);
  // These would otherwise be taken for pages.
  for (const url of apiPrefixes.flatMap((prefix) => [prefix, `${prefix}/*`])) {
    app.get(url, { config: { access: 'signed_in' }, schema: { hide: true } }, refuseUnknownRoute);
  }
}

/** Lets running requests finish, without waiting for their clients to give up the connections afterwards. */
export async function drain(app: Api): Promise<void> {
  const sweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP_MS);
  const deadline = setTimeout(() => app.server.closeAllConnections(), REQUEST_GRACE_MS);
  try {
    await app.close();
  } finally {
    clearInterval(sweep);
    clearTimeout(deadline);
  }
}
