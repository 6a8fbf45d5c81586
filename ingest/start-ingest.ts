import { deliveryOf } from '../core/report/delivery.ts';
import { sumOf } from '../core/sum.ts';
import { startLoop } from '../infra/background-loop.ts';
import type { Subscription } from '../infra/log/log.ts';
import type { Stores } from '../infra/stores.ts';
import { advance } from '../warehouse/write/catch-up.ts';
import { hasLeaderWork } from '../warehouse/write/leader-work.ts';
import { refreshMirrors } from '../warehouse/write/mirror.ts';
import { reviewPackages } from '../warehouse/read/package-health.ts';
import { ingestReports } from './ingest-reports.ts';
import { isSchedulerCopy } from './queues/scheduler-copies.ts';

// A stored report wakes the fold. This finds a backlog's reports, another process's, and the hour of the seal.
const FOLD_IDLE_MS = 2000;
// A batch this large means that the reader is behind. It catches up sooner if the fold takes several at a time.
const BACKLOG_BYTES = 12 * 1024 * 1024;
const MIRROR_IDLE_MS = 2000;
const REVIEW_IDLE_MS = 30_000;

/** Starts the way from the log into the warehouse: the reader, the fold, and what follows from them. */
export async function startIngest(stores: Stores): Promise<Subscription> {
  const { log, logger } = stores;
  let isReaderBehind = false;
  const folding = startLoop({ name: 'fold', idleMs: FOLD_IDLE_MS, logger }, async (stopping) => {
    isReaderBehind = false;
    return (await hasLeaderWork(stores)) && (await advance(stores, stopping)) && !isReaderBehind;
  });
  const mirroring = startLoop({ name: 'mirror', idleMs: MIRROR_IDLE_MS, logger }, async () => {
    await refreshMirrors(stores);
    return false;
  });
  const reviewing = startLoop({ name: 'package review', idleMs: REVIEW_IDLE_MS, logger }, async () => {
    await reviewPackages(stores);
    return false;
  });
  const stopLoops = async () => void (await Promise.all([folding.stop(), mirroring.stop(), reviewing.stop()]));

  const reader = await log.subscribe('warehouse', async (records) => {
    const arrivals = records
      .filter((record) => !isSchedulerCopy(record))
      .map((record) => ({ message: record.value, delivery: deliveryOf(record) }));
    await ingestReports(stores, arrivals);
    isReaderBehind = sumOf(records, ({ value }) => value.length) >= BACKLOG_BYTES;
    if (!isReaderBehind) folding.wake();
  });
  return { stop: () => reader.stop().finally(stopLoops) };
}
