import Fastify, { LogController, type FastifyBaseLogger } from 'fastify';
import { serializerCompiler, validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { MINUTE } from '../core/clock.ts';
import { DASHBOARD_FOLDER } from '../storage/package-files.ts';
import { guardRoutes } from './access.ts';
import type { Api, ApiContext, ApiSettings } from './context.ts';
import { answerError, refuseUnknownRoute } from './errors.ts';
import { healthRoutes } from './health.ts';
import { describeRoutes } from './openapi.ts';
import { pageRoutes } from './pages.ts';
import { registerRoutes } from './routes/index.ts';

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

export async function buildApp(
  context: ApiContext,
  settings: ApiSettings & { dashboardFolder?: string } = {},
): Promise<Api> {
  const loggerInstance: FastifyBaseLogger = context.logger;
  const app = Fastify({
    loggerInstance,
    logController: new LogController({ disableRequestLogging: !context.logger.isLevelEnabled('debug') }),
    trustProxy: settings.trustedProxies ?? false,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    requestTimeout: 5 * MINUTE,
    // The stores close after the server, so a request that slips in can still be answered.
    return503OnClosing: false,
    frameworkErrors: (error, request, reply) => void answerError(error, request, reply.headers(DEFAULT_HEADERS)),
  }).withTypeProvider<ZodTypeProvider>();

  app.decorate('settings', settings);
  app.setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler).setErrorHandler(answerError);
  app.addHook('onRequest', async (_, reply) => void reply.headers(DEFAULT_HEADERS));
  readBodiesAsJson(app);
  await guardRoutes(app, context);
  answerUnknownRoutes(app);

  await describeRoutes(app);
  healthRoutes(app, context);
  await app.register((api: Api) => registerRoutes(api, context), { prefix: '/api/v1' });
  await app.register((scope: Api) => pageRoutes(scope, settings.dashboardFolder ?? DASHBOARD_FOLDER));
  return app;
}

/** Many clients send a JSON content type with every POST, also with those that have no body. */
function readBodiesAsJson(app: Api): void {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, text, done) => {
    if (text === '') done(null, undefined);
    else void parseJson(request, text, done);
  });
}

function answerUnknownRoutes(app: Api): void {
  // In a hook, so that no complaint about the body comes first.
  app.addHook('onRequest', async (request) => {
    if (request.is404) refuseUnknownRoute(request);
  });
  app.setNotFoundHandler(refuseUnknownRoute);
  // These would otherwise be taken for pages.
  for (const url of ['/api', '/api/*']) {
    app.get(url, { config: { access: 'signed_in' }, schema: { hide: true } }, refuseUnknownRoute);
  }
}
