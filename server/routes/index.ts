import type { Api, ApiContext } from '../api/context.ts';
import { exportRoutes } from './exports.ts';
import { auditRoutes } from './audit.ts';
import { assetRoutes } from './assets.ts';
import { runRoutes } from './runs.ts';
import { videoRoutes } from './videos.ts';
import { backfillRoutes } from './backfills.ts';
import { demoRoutes } from './demo.ts';
import { figureRoutes } from './figures.ts';
import { forecastRoutes } from './forecast.ts';
import { importRoutes } from './imports.ts';
import { inboxRoutes } from './inbox.ts';
import { legacyRoutes } from './legacy.ts';
import { overlapRoutes } from './overlap.ts';
import { overviewRoutes } from './overview.ts';
import { packageRoutes } from './packages.ts';
import { platformRoutes } from './platforms.ts';
import { queueRoutes } from './queues.ts';
import { reportRoutes } from './reports.ts';
import { scheduleRoutes } from './schedules.ts';
import { sessionRoutes } from './session.ts';
import { sourceControlRoutes } from './source-controls.ts';
import { sourceDraftRoutes } from './source-drafts.ts';
import { sourceRoutes } from './sources.ts';
import { sqlRoutes } from './sql.ts';
import { systemRoutes } from './system.ts';
import { taskRoutes } from './tasks.ts';
import { tokenRoutes } from './tokens.ts';
import { versionRoutes } from './versions.ts';
import { userRoutes } from './users.ts';
import { webhookRoutes } from './webhooks.ts';
import { whatIfRoutes } from './what-if.ts';

const ROUTE_GROUPS = [
  packageRoutes,
  versionRoutes,
  sourceDraftRoutes,
  importRoutes,
  exportRoutes,
  sourceRoutes,
  sourceControlRoutes,
  scheduleRoutes,
  platformRoutes,
  taskRoutes,
  reportRoutes,
  backfillRoutes,
  overviewRoutes,
  figureRoutes,
  overlapRoutes,
  forecastRoutes,
  whatIfRoutes,
  runRoutes,
  videoRoutes,
  assetRoutes,
  queueRoutes,
  legacyRoutes,
  sqlRoutes,
  systemRoutes,
  demoRoutes,
  sessionRoutes,
  tokenRoutes,
  userRoutes,
  auditRoutes,
  inboxRoutes,
  webhookRoutes,
];

/** Each group gets a scope of its own, so that its body parsers and hooks stay with it. */
export async function registerRoutes(api: Api, context: ApiContext): Promise<void> {
  for (const addRoutes of ROUTE_GROUPS) await api.register(async (scope: Api) => addRoutes(scope, context));
}
