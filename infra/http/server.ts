import { maxHeaderSize, STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import Fastify, {
  LogController,
  type FastifyBaseLogger,
  type FastifyError,
  type FastifyInstance,
  type FastifyRequest,
  type FastifySchemaCompiler,
  type RawServerDefault,
} from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Logger } from 'pino';
import type { z } from 'zod';
import { MINUTE, SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import type { Permission } from '../../core/roles.ts';
import { BusyError, callers } from '../postgres/locks.ts';
import { answerError, refuseUnknownRoute, type SendFailure } from './errors.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** A permission, any caller with a credential, or anyone at all. */
export type Access = Permission | 'signed_in' | 'public';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call the route. Every route declares it. */
    access?: Access;
    /** A caller without a credential is sent to the sign-in page instead of getting a 401. */
    isPage?: boolean;
    /** It waits for locks as long as its client stays, as a crawler's calls do, and is never refused as busy. */
    isPatient?: boolean;
  }
}

const REQUEST_GRACE_MS = 10 * SECOND;
const IDLE_SWEEP_MS = 50;
const BUSY_RETRY_SECONDS = 5;

// An id of 256 characters, each four bytes and percent-encoded.
const MAX_PARAMETER_LENGTH = 256 * 12;

/**
 * The dashboard brings the rest of its policy in a meta tag. There `frame-ancestors` has no effect, and `img-src`
 * cannot follow a setting. A browser enforces both policies.
 */
export const policyHeader = ({ allowsOutsideImages = false } = {}) => ({
  'content-security-policy': `img-src 'self' data:${allowsOutsideImages ? ' https:' : ''}; frame-ancestors 'none'`,
});

const DEFAULT_HEADERS = {
  'cache-control': 'no-store',
  ...policyHeader(),
  // Under no-referrer a browser would blank the Origin header, which the same-origin check reads.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

interface ServerSettings {
  trustedProxies?: string[] | undefined;
  /** For a protocol whose errors have a shape of their own. */
  sendFailure?: SendFailure;
}

/** A server without routes that reads JSON, checks it with zod, and answers errors in the API's one shape. */
export function createServer(logger: Logger, { trustedProxies, sendFailure }: ServerSettings = {}): Api {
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
    frameworkErrors: (error, request, reply) =>
      void answerError(error, request, reply.headers(DEFAULT_HEADERS), sendFailure),
  }).withTypeProvider<ZodTypeProvider>();

  app.setValidatorCompiler(briefValidatorCompiler).setSerializerCompiler(serializerCompiler);
  app.setErrorHandler<FastifyError>((error, request, reply) =>
    answerError(namingBodyLimit(error, request), request, reply, sendFailure),
  );
  app.addHook('onRequest', async (_, reply) => void reply.headers(DEFAULT_HEADERS));
  readBodiesAsJson(app);
  limitLockWaits(app);
  return app;
}

/** Tells the database which request a change serves, so that its lock waits are short and end if the client leaves. */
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

const REQUEST_TIME_LIMIT_MS = 5 * MINUTE;
const MAX_JSON_VALUES = 100_000;
const MAX_NAMED_FAULTS = 100;

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** Counted before parsing: a value of two bytes can take a thousand in memory, once it has a validation error. */
function findExcessOfValues(json: string): AppError | undefined {
  let values = 0;
  let isInString = false;
  for (let index = 0; index < json.length && values <= MAX_JSON_VALUES; index++) {
    const code = json.charCodeAt(index);
    if (code === BACKSLASH) index++;
    else if (code === QUOTE) isInString = !isInString;
    else if (!isInString && (code === COMMA || code === BRACKET || code === BRACE)) values++;
  }
  if (values <= MAX_JSON_VALUES) return undefined;
  return new AppError('too_large', 'TOO_LARGE', `A JSON body holds at most ${MAX_JSON_VALUES} values.`);
}

/** Names only the first faults, so that a refusal stays smaller than its request. */
const briefValidatorCompiler: FastifySchemaCompiler<z.ZodType> = (route) => {
  const validate = validatorCompiler(route);
  return (data) => {
    const result = validate(data);
    const faults = typeof result === 'object' && 'error' in result && result.error;
    return Array.isArray(faults) ? { error: faults.slice(0, MAX_NAMED_FAULTS) } : result;
  };
};

/** Fastify says only that a body is too large. */
function namingBodyLimit(error: FastifyError, { routeOptions, server }: FastifyRequest): FastifyError {
  if (error.code !== 'FST_ERR_CTP_BODY_TOO_LARGE') return error;
  // A route with a parser of its own may have set the limit there, where it cannot be read.
  if (routeOptions.schema?.consumes && routeOptions.bodyLimit === server.initialConfig.bodyLimit) return error;
  return Object.assign(error, {
    message: `This request's body holds at most ${routeOptions.bodyLimit / 1024 ** 2} MB.`,
  });
}

const REFUSALS: Record<string, [status: number, code: string, message: string]> = {
  HPE_HEADER_OVERFLOW: [431, 'TOO_LARGE', `A request's URL and headers hold at most ${maxHeaderSize / 1024} KB.`],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'TIMEOUT', `A request has ${REQUEST_TIME_LIMIT_MS / MINUTE} minutes to arrive.`],
};

/** Answers, in the API's one shape, what Node refuses before there is a request. */
function refuseConnection(error: { code: string }, socket: Socket): void {
  const [status, code, message] = REFUSALS[error.code] ?? [400, 'INVALID_REQUEST', 'This is not an HTTP request.'];
  const body = JSON.stringify({ error: { code, message } });
  const headers = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
  if (socket.writable) socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`);
  socket.destroy();
}
