import type { Logger } from 'pino';
import { startFinishingChanges } from '../../catalog/changes/long-changes.ts';
import type { Clock } from '../../core/clock.ts';
import { drain } from '../../infra/http/server.ts';
import { attempt, listenerAt, startOrClose } from '../../infra/lifecycle.ts';
import { startUndoing } from '../../ingest/backfills/batches.ts';
import { startIngest } from '../../ingest/ingest-reports.ts';
import { startRetention } from '../../ingest/retention.ts';
import { issueSetupToken } from '../../people/manage-users.ts';
import { startDelivery } from '../../people/notifications/outbox.ts';
import { schedules } from '../../scheduler/schedules.ts';
import { startScheduler } from '../../scheduler/start-scheduler.ts';
import { startSubscriptions } from '../../warehouse/subscriptions/check-due.ts';
import { buildApp, buildStatusApp } from '../api/app.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { loadDemo, startDemo } from '../demo/run-demo.ts';
import { requestLoad } from '../demo/state.ts';
import { buildSqlPort } from '../sql-port/app.ts';
import { hasEveryRole, rolesOf, type Config } from './config.ts';
import { openMediaStore } from './media-config.ts';
import { openStores } from './open-stores.ts';

export interface Service {
  url: string;
  /** Where ClickHouse's clients connect, or null if nowhere. */
  sqlUrl: string | null;
  /** The one-time link that creates the first admin, or null once there is a user. Only the role api makes one. */
  setupUrl: string | null;
  app: Api;
  context: ApiContext;
  stop(): Promise<void>;
}

export function startService(config: Config, clock: Clock, logger: Logger): Promise<Service> {
  const { adminToken, publicUrl, trustedProxies, webhooks, mail, company } = config;
  const roles = rolesOf(config);
  const listener = listenerAt(config);
  const sqlListener =
    config.sqlPort !== undefined && roles.includes('api')
      ? listenerAt({ host: config.host, port: config.sqlPort }, 'HOST, CRAWLBOOK_SQL_PORT')
      : null;
  return startOrClose(logger, async (teardown) => {
    await listener.check();
    await sqlListener?.check();
    const media = config.media ? await openMediaStore(config.media, clock) : null;
    teardown.add(() => media?.close());
    const context = { ...(await openStores(config, clock, logger, teardown)), schedules, media };
    const loops: { stop(): Promise<void> }[] = [];
    teardown.add(() => Promise.all(loops.map((loop) => loop.stop())));
    if (roles.includes('scheduler')) {
      loops.push(startFinishingChanges(context));
      loops.push(await startScheduler(context));
      loops.push(startDelivery(context, config));
      loops.push(startSubscriptions(context));
    }
    if (roles.includes('ingest')) {
      loops.push(await startIngest(context));
      loops.push(startUndoing(context));
      loops.push(startRetention(context, config));
    }
    // A load waits for both readers of the log, and one in another process may be waiting for this one to start.
    if (config.demo && !hasEveryRole(config))
      await attempt('load the samples (--demo)', () => requestLoad(context, 'system'));
    else if (config.demo) await loadDemo(context, 'system', printProgress);
    if (roles.includes('scheduler')) {
      // Stopped before the readers, for which it may be waiting.
      const demo = startDemo(context);
      teardown.add(() => demo.stop());
    }

    const build = roles.includes('api') ? buildApp : buildStatusApp;
    const app = await build(context, { adminToken, publicUrl, trustedProxies, webhooks, mail, company });
    const sqlApp = sqlListener && (await buildSqlPort(context, app.settings));
    teardown.add(() => Promise.all([drain(app), sqlApp && drain(sqlApp)]));
    await app.ready();
    const url = await listener.listen(app);
    const sqlUrl = sqlApp && (await sqlListener.listen(sqlApp));

    const setupToken = roles.includes('api') ? await issueSetupToken(context.db) : null;
    // In the fragment, which a browser sends to no server or proxy.
    const setupUrl = setupToken && `${publicUrl ?? url}/setup#token=${setupToken}`;
    return { url, sqlUrl, setupUrl, app, context, stop: teardown.run };
  });
}

function printProgress(loadedDays: number, totalDays: number): void {
  if (loadedDays === 1 || loadedDays % 5 === 0)
    console.log(`Simulating sample data: day ${loadedDays} of ${totalDays}`);
}
