import { leaseTasks } from '../../scheduler/leases.ts';
import { checkAssets } from '../../warehouse/read/drill/check-assets.ts';
import { listSource, type World } from './listing.ts';
import { reportOf, SAMPLE_CRAWLER, toMessage } from './reports.ts';
import type { DemoContext } from './state.ts';

const LEASE = { worker_id: SAMPLE_CRAWLER, limit: 1, lease_seconds: 60 };

/** Runs the next sample task that is due, on the service's own clock. */
export async function crawlLive(context: DemoContext, world: World): Promise<void> {
  const { clock, log } = context;
  const [task] = await leaseTasks(context, LEASE, { samples: true });
  if (!task) return;
  const startedAt = clock.now().getTime();
  const listing = listSource(world, task, startedAt);
  const urls = listing.errorCode === undefined ? listing.videos.map(({ url }) => url) : [];
  const checks = new Map(
    (await checkAssets(context, { run_id: task.run_id, urls })).map((check) => [check.url, check]),
  );
  const now = clock.now();
  const report = reportOf({ task, listing, startedAt, finishedAt: now.getTime() }, (url) => checks.get(url));
  await log.append([toMessage(report, now)]);
}
