import { AppError } from '../../core/errors.ts';
import { ROLES, rolesWith } from '../../core/roles.ts';
import { pageRoutes, serveReference } from '../../infra/http/pages.ts';
import { answerUnknownRoutes, createServer } from '../../infra/http/server.ts';
import { DASHBOARD_FOLDER } from '../../infra/package-files.ts';
import { allowsOutsideThumbnails } from '../media/settings.ts';
import { backfillRoutes, legacyRoutes } from '../routes/backfills.ts';
import { blockRoutes } from '../routes/blocks.ts';
import { boardRoutes, tileRoutes } from '../routes/boards.ts';
import { budgetRoutes } from '../routes/budget.ts';
import { companySignInRoutes } from '../routes/company-sign-in.ts';
import { eventRoutes } from '../routes/events.ts';
import { exploreRoutes } from '../routes/explore.ts';
import { explainRoutes } from '../routes/explain.ts';
import { figureRoutes, monitoringRoutes, overviewRoutes } from '../routes/figures.ts';
import { exportRoutes, importRoutes } from '../routes/imports.ts';
import { libraryRoutes } from '../routes/library.ts';
import { mediaRoutes } from '../routes/media.ts';
import { notificationRoutes } from '../routes/notifications.ts';
import { manyPackagesRoutes, packageRoutes } from '../routes/packages.ts';
import { auditRoutes, peopleRoutes } from '../routes/people.ts';
import { queueRoutes } from '../routes/queues.ts';
import { reportRoutes } from '../routes/reports.ts';
import { ruleSetRoutes } from '../routes/rule-sets.ts';
import { runControlRoutes } from '../routes/run-controls.ts';
import { runRoutes, videoRoutes } from '../routes/runs.ts';
import { scheduleRoutes } from '../routes/schedules.ts';
import { sessionRoutes } from '../routes/session.ts';
import { sourceControlRoutes, sourceDraftRoutes, sourceRoutes } from '../routes/sources.ts';
import { sqlExportRoutes } from '../routes/sql-export.ts';
import { sqlRoutes } from '../routes/sql.ts';
import { subscriptionRoutes } from '../routes/subscriptions.ts';
import { systemRoutes } from '../routes/system.ts';
import { versionRoutes } from '../routes/versions.ts';
import { assetRoutes, taskRoutes } from '../routes/workers.ts';
import { guardRoutes, SESSION_COOKIE } from './access.ts';
import type { Access, Api, ApiContext, ApiSettings } from './context.ts';
import { healthRoutes, metricsRoute } from './monitoring.ts';
import { markSharedRoutes, shareAnswers } from './shared-answers.ts';
import { exemptFromWaiting, showOnlyWholeChanges } from './whole-changes.ts';

function rolesOf(access: Access): readonly string[] | null {
  if (access === 'public') return null;
  return access === 'signed_in' ? ROLES : rolesWith(access);
}

const ROUTE_GROUPS = [
  packageRoutes,
  manyPackagesRoutes,
  versionRoutes,
  ruleSetRoutes,
  sourceDraftRoutes,
  importRoutes,
  exportRoutes,
  sourceRoutes,
  sourceControlRoutes,
  scheduleRoutes,
  taskRoutes,
  reportRoutes,
  backfillRoutes,
  overviewRoutes,
  monitoringRoutes,
  figureRoutes,
  explainRoutes,
  exploreRoutes,
  eventRoutes,
  budgetRoutes,
  runRoutes,
  runControlRoutes,
  videoRoutes,
  assetRoutes,
  libraryRoutes,
  mediaRoutes,
  blockRoutes,
  queueRoutes,
  legacyRoutes,
  sqlRoutes,
  boardRoutes,
  tileRoutes,
  sqlExportRoutes,
  systemRoutes,
  sessionRoutes,
  companySignInRoutes,
  peopleRoutes,
  auditRoutes,
  notificationRoutes,
  subscriptionRoutes,
];

/** These never wait for a long change: crawlers' calls, and those that read no list of sources from Postgres. */
const APART_FROM_SOURCES = new Set<(typeof ROUTE_GROUPS)[number]>([
  taskRoutes,
  reportRoutes,
  assetRoutes,
  backfillRoutes,
  exploreRoutes,
  libraryRoutes,
  mediaRoutes,
  blockRoutes,
  sqlRoutes,
  boardRoutes,
  tileRoutes,
  sqlExportRoutes,
  systemRoutes,
  monitoringRoutes,
  sessionRoutes,
  companySignInRoutes,
  peopleRoutes,
  notificationRoutes,
  subscriptionRoutes,
]);

/** Each group gets a scope of its own, so that its body parsers and hooks stay with it. */
async function registerRoutes(api: Api, context: ApiContext): Promise<void> {
  markSharedRoutes(api);
  showOnlyWholeChanges(api, context);
  shareAnswers(api);
  for (const addRoutes of ROUTE_GROUPS) {
    await api.register(async (scope: Api) => {
      if (APART_FROM_SOURCES.has(addRoutes)) exemptFromWaiting(scope);
      return addRoutes(scope, context);
    });
  }
}

export async function buildApp(
  context: ApiContext,
  settings: ApiSettings & { dashboardFolder?: string } = {},
): Promise<Api> {
  const app = await guardedServer(context, settings);
  metricsRoute(app, context, { hasApi: true });
  answerUnknownRoutes(app, ['/api']);

  await serveReference(app, {
    title: 'crawlbook',
    documentPath: '/api/v1/openapi.json',
    sessionCookie: SESSION_COOKIE,
    rolesOf: ({ access = 'signed_in' }) => rolesOf(access),
  });
  healthRoutes(app, context);
  await app.register((api: Api) => registerRoutes(api, context), { prefix: '/api/v1' });
  // The sign-in page opens while the database is away, too.
  const allowsOutsideImages = () => allowsOutsideThumbnails(context.db).catch(() => false);
  await app.register((scope: Api) =>
    pageRoutes(scope, settings.dashboardFolder ?? DASHBOARD_FOLDER, ['/sign-in', '/setup'], allowsOutsideImages),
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
