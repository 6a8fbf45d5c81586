import { eraseSamplePackages, listSamplePackages, lockSamplePackages } from '../../catalog/packages/lifecycle.ts';
import { MINUTE, SECOND } from '../../core/clock.ts';
import type { Demo } from '../../core/contracts/demo.ts';
import { startLoop, type BackgroundLoop } from '../../infra/background-loop.ts';
import { LOG_READERS } from '../../infra/log/log.ts';
import type { Stores } from '../../infra/stores.ts';
import { eraseHeldReports } from '../../ingest/held-reports.ts';
import { eraseSampleMessages } from '../../people/notifications/outbox.ts';
import { eraseSchedules } from '../../scheduler/schedules.ts';
import { eraseSampleBoards } from '../../warehouse/boards/boards.ts';
import { eraseFigures, eraseSeals } from '../../warehouse/maintenance/erase-figures.ts';
import { asLeader } from '../../warehouse/write/fold.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import { openHistory } from '../../warehouse/write/state.ts';
import { crawlLive } from './crawler.ts';
import { loadHistory, type OnProgress } from './load-history.ts';
import {
  noteLoadBegun,
  noteRemoved,
  readDemo,
  readDemoState,
  requestLoad,
  requestRemoval,
  type DemoContext,
} from './state.ts';

const IDLE_MS = 2 * SECOND;
const PATIENCE_MS = 4 * MINUTE;

/** Whoever holds this lock, in any process, is the only one to load, crawl or remove samples. */
const asOnlyDemo = ({ db }: DemoContext, work: () => Promise<void>) => db.exclusive('demo', work);

/** Carries out the load or removal that was asked for. A load that was cut short starts over. */
function settleDemo(context: DemoContext, signal: AbortSignal, onProgress?: OnProgress): Promise<void> {
  return asOnlyDemo(context, async () => {
    const state = await readDemoState(context.db);
    if (!state || state.status === 'running') return;
    await eraseSamples(context, signal);
    if (state.status === 'removing') return noteRemoved(context.db);
    const world = await noteLoadBegun(context);
    if (world) await loadHistory(context, world, signal, onProgress);
  });
}

/** Resolves once the demo runs. One that already does is not loaded again. */
export async function loadDemo(context: DemoContext, actor: string, onProgress: OnProgress): Promise<void> {
  const never = new AbortController().signal;
  await settleDemo(context, never, onProgress);
  await requestLoad(context, actor);
  await settleDemo(context, never, onProgress);
}

/** Safe to repeat. If the log is far behind, it answers `removing` and the rest follows in the background. */
export async function removeDemo(context: DemoContext, actor: string): Promise<Demo> {
  await requestRemoval(context, actor);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  await settleDemo(context, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  return readDemo(context.db);
}

/** Keeps the simulated crawler going, and takes up a load or removal that waits or was interrupted. */
export const startDemo = (context: DemoContext): BackgroundLoop =>
  startLoop({ name: 'demo', idleMs: IDLE_MS, logger: context.logger }, async (stopping) => {
    if (!(await readDemoState(context.db))) return false;
    await settleDemo(context, stopping);
    await asOnlyDemo(context, async () => {
      const state = await readDemoState(context.db);
      if (state?.status === 'running' && !stopping.aborted) await crawlLive(context, state);
    });
    return false;
  });

/** Leaves nothing of the sample packages. Safe to repeat: they go last, so what is left stays marked and can be found. */
async function eraseSamples(stores: Stores, signal: AbortSignal): Promise<void> {
  const { db, log } = stores;
  await eraseSampleBoards(db);
  const packageIds = await listSamplePackages(db);
  if (packageIds.length > 0) {
    await openHistory(db, packageIds);
    // A report still in the log would otherwise land in the unassigned queue.
    await Promise.all(LOG_READERS.map((reader) => log.waitForReader(reader, signal)));
    await asLeader(stores, async () => {
      await eraseFigures(stores, packageIds);
      await db.transaction(async (tx) => {
        await lockSamplePackages(tx);
        await eraseSchedules(tx, packageIds);
        await eraseSeals(tx, packageIds);
        await eraseHeldReports(tx, packageIds);
        await eraseSampleMessages(tx);
        await eraseSamplePackages(tx, packageIds);
      });
    });
  }
  await refreshMirrors(stores);
}
