import type { Logger } from 'pino';
import { buildApp } from '../api/app.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { startDelivery } from '../catalog/notifications/start-delivery.ts';
import { issueSetupToken } from '../catalog/people/setup.ts';
import type { Clock } from '../core/clock.ts';
import { loadDemo, startDemo } from '../demo/run-demo.ts';
import { drain } from '../http/server.ts';
import { startUndoing } from '../ingest/backfills/undo.ts';
import { startIngest } from '../ingest/start-ingest.ts';
import { schedules } from '../scheduler/schedules.ts';
import { startScheduler } from '../scheduler/start-scheduler.ts';
import type { Config } from './config.ts';
import { openStores } from './open-stores.ts';
import { attempt } from './startup-error.ts';
import { createTeardown } from './teardown.ts';

export interface Service {
  url: string;
  /** The one-time link that creates the first admin, or null once there is a user. */
  setupUrl: string | null;
  app: Api;
  context: ApiContext;
  stop(): Promise<void>;
}

export async function startService(config: Config, clock: Clock, logger: Logger): Promise<Service> {
  const { host, port, adminToken, publicUrl, trustedProxies, webhooks } = config;
  const teardown = createTeardown();
  try {
    const context = { ...(await openStores(config, clock, logger, teardown)), schedules };
    const readers: { stop(): Promise<void> }[] = [];
    teardown.add(() => Promise.all(readers.map((reader) => reader.stop())));
    readers.push(await startScheduler(context));
    readers.push(await startIngest(context));
    readers.push(startUndoing(context));
    readers.push(startDelivery(context, config));
    if (config.demo) await loadDemo(context, 'system', printProgress);
    // Stopped before the readers, for which it may be waiting.
    const demo = startDemo(context);
    teardown.add(() => demo.stop());

    const app = await buildApp(context, { adminToken, publicUrl, trustedProxies, webhooks });
    teardown.add(() => drain(app));
    await app.ready();
    const url = await attempt(`listen on ${host}, port ${port} (HOST, PORT)`, () => app.listen({ host, port }));

    const setupToken = await issueSetupToken(context.db);
    // In the fragment, which a browser sends to no server or proxy.
    const setupUrl = setupToken && `${publicUrl ?? url}/setup#token=${setupToken}`;
    return { url, setupUrl, app, context, stop: teardown.run };
  } catch (error) {
    await teardown.run().catch((err: unknown) => logger.warn({ err }, 'Cleaning up after a failed start failed too'));
    throw error;
  }
}

function printProgress(loadedDays: number, totalDays: number): void {
  if (loadedDays === 1 || loadedDays % 5 === 0)
    console.log(`Simulating sample data: day ${loadedDays} of ${totalDays}`);
}
