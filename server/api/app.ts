import { AppError } from '../../core/errors.ts';
import { pageRoutes } from '../../infra/http/pages.ts';
import { answerUnknownRoutes, createServer } from '../../infra/http/server.ts';
import { DASHBOARD_FOLDER } from '../../infra/files/package-files.ts';
import { guardRoutes } from './access.ts';
import type { Api, ApiContext, ApiSettings } from './context.ts';
import { healthRoutes } from './health.ts';
import { metricsRoute } from '../metrics/route.ts';
import { describeRoutes } from './openapi.ts';
import { registerRoutes } from '../routes/index.ts';

export async function buildApp(
  context: ApiContext,
  settings: ApiSettings & { dashboardFolder?: string } = {},
): Promise<Api> {
  const app = await guardedServer(context, settings);
  metricsRoute(app, context, { hasApi: true });
  answerUnknownRoutes(app, ['/api']);

  await describeRoutes(app);
  healthRoutes(app, context);
  await app.register((api: Api) => registerRoutes(api, context), { prefix: '/api/v1' });
  await app.register((scope: Api) =>
    pageRoutes(scope, settings.dashboardFolder ?? DASHBOARD_FOLDER, ['/sign-in', '/setup']),
  );
  return app;
}

/** For a process without the role api: only what its supervisor and Prometheus ask for. */
export async function buildStatusApp(context: ApiContext, settings: ApiSettings): Promise<Api> {
  const app = await guardedServer(context, settings);
  metricsRoute(app, context, { hasApi: false });
  app.setNotFoundHandler(() => {
    throw new AppError('not_found', 'NOT_FOUND', 'This process does not have the role api.');
  });
  healthRoutes(app, context);
  return app;
}

async function guardedServer(context: ApiContext, settings: ApiSettings): Promise<Api> {
  const app = createServer(context.logger, settings);
  app.decorate('settings', settings);
  await guardRoutes(app, context);
  return app;
}
