// ClickHouse's HTTP protocol, read-only, in front of the same guard, limits and audit log as POST /sql.
import type { FastifyRequest } from 'fastify';
import { AppError } from '../../core/errors.ts';
import { createServer } from '../../infra/http/server.ts';
import { guardRoutes } from '../api/access.ts';
import type { Api, ApiContext, ApiSettings } from '../api/context.ts';
import { MAX_BODY_BYTES } from './compression.ts';
import { sendException } from './errors.ts';
import { queryRoute } from './query-route.ts';
import { passwordOf } from './read-request.ts';

const ALIVE = 'Ok.\n';

/** The rest of a URL may hold a password. */
const forLog = ({ method, url, ip }: FastifyRequest) => ({ method, url: url.split('?')[0], remoteAddress: ip });

export async function buildSqlPort(context: ApiContext, settings: ApiSettings): Promise<Api> {
  const logger = context.logger.child({}, { serializers: { req: forLog } });
  const app = createServer(logger, { ...settings, sendFailure: sendException });
  app.decorate('settings', settings);
  // Whatever its type, a body is a statement or a form: curl calls a statement urlencoded.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer', bodyLimit: MAX_BODY_BYTES }, (_, body, done) => done(null, body));

  app.addHook('onRequest', async (request, reply) => {
    reply.header('X-ClickHouse-Server-Display-Name', 'crawlbook');
    if (request.is404) throw new AppError('not_found', 'NOT_FOUND', 'This port answers only at / and /ping.');
    if (request.url === '/' && request.method !== 'POST') return reply.send(ALIVE);
  });
  await guardRoutes(app, context, passwordOf);
  app.get('/ping', { config: { access: 'public' } }, async () => ALIVE);
  queryRoute(app, context);
  return app;
}
