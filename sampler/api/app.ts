import { pageRoutes, serveReference } from '../../infra/http/pages.ts';
import { probeRoutes } from '../../infra/http/probes.ts';
import { answerUnknownRoutes, createServer, type Api } from '../../infra/http/server.ts';
import { SAMPLER_DASHBOARD_FOLDER } from '../../infra/package-files.ts';
import type { SamplerContext } from '../context.ts';
import type { CalibrationInUse } from '../contracts/sampler.ts';
import { guardRoutes, SESSION_COOKIE, sessionRoutes, type AccessSettings } from './access.ts';
import { claimRoutes, domainRoutes } from './domains.ts';
import { metricsRoute } from './metrics.ts';
import { statusRoutes } from './status.ts';

interface Settings extends AccessSettings {
  trustedProxies?: string[] | undefined;
  calibration: CalibrationInUse;
  /** Called after a request that may have queued a task or a callback. */
  onWrite(): void;
}

export async function buildSamplerApp(context: SamplerContext, settings: Settings): Promise<Api> {
  const { db, logger } = context;
  const app = createServer(logger, settings);
  await guardRoutes(app, context, settings);
  answerUnknownRoutes(app, ['/v1', '/api']);
  app.addHook('onResponse', async ({ method }, { statusCode }) => {
    if (method !== 'GET' && statusCode < 300) settings.onWrite();
  });

  await serveReference(app, {
    title: 'crawlbook sampler',
    description: 'Decides once for each domain whether its pages need a browser.',
    documentPath: '/v1/openapi.json',
    sessionCookie: SESSION_COOKIE,
    rolesOf: ({ access, admitsPartners }) =>
      access === 'public' ? null : ['admin', ...(admitsPartners ? ['partner'] : [])],
  });
  metricsRoute(app, context);
  probeRoutes(app, logger, 'Check that Postgres answers', { postgres: () => db.ping() });
  sessionRoutes(app, context, settings);
  domainRoutes(app, context);
  claimRoutes(app, context);
  statusRoutes(app, context, settings.calibration);
  await app.register((scope: Api) => pageRoutes(scope, SAMPLER_DASHBOARD_FOLDER, ['/sign-in']));
  return app;
}
