import { DAY, MINUTE } from '../../core/clock.ts';
import type { RunReport } from '../../core/report/run-report.ts';
import { catchUp } from '../../warehouse/write/catch-up.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import { reviewPackages } from '../../warehouse/read/package-health.ts';
import { sealOpenHistory } from '../../warehouse/write/seal.ts';
import { contextAt, createPastCrawler, ROUND_MS } from './crawl-past.ts';
import { timeAt, type World } from './listing.ts';
import { hasFailedDownloads, toMessage, withDownloadsRetried } from './reports.ts';
import { operatorActions } from './sample-operator.ts';
import { noteLoaded, noteProgress, type DemoContext } from './state.ts';

export type OnProgress = (loadedDays: number, totalDays: number) => void;

// Old enough to be sealed at any hour.
const REVISED_BEFORE_DAY = -3;
const REVISION_REASON = '样例：超时的下载重试成功 Sample: downloads that had timed out were retried';

/** Simulates the sample packages' history. It stops early, leaving what it has made, once a removal is asked for. */
export async function loadHistory(
  context: DemoContext,
  world: World,
  signal: AbortSignal,
  onProgress?: OnProgress,
): Promise<void> {
  const { db, log, clock } = context;
  const crawlRound = createPastCrawler(context, world, signal);
  const actions = operatorActions(-world.total_days);
  let toRevise: RunReport | undefined;

  for (let day = -world.total_days; day < 0; day++) {
    for (let time = timeAt(world, day); time < timeAt(world, day) + DAY; time += ROUND_MS) {
      signal.throwIfAborted();
      while (actions[0] && timeAt(world, actions[0].day) < time + MINUTE)
        await actions.shift()?.run(contextAt(context, time));
      const reports = await crawlRound(time);
      if (day < REVISED_BEFORE_DAY) toRevise = reports.find(hasFailedDownloads) ?? toRevise;
    }
    const loadedDays = world.total_days + day + 1;
    if (!(await noteProgress(db, loadedDays))) return;
    onProgress?.(loadedDays, world.total_days);
  }

  await foldAll(context, signal);
  await sealOpenHistory(context);
  if (toRevise) {
    const now = clock.now();
    await log.append([toMessage(withDownloadsRetried(toRevise, now), now, REVISION_REASON)]);
    await foldAll(context, signal);
  }
  await reviewPackages(context);
  await refreshMirrors(context);
  await noteLoaded(db);
}

async function foldAll(context: DemoContext, signal: AbortSignal): Promise<void> {
  await context.log.waitForReader('warehouse', signal);
  await catchUp(context, signal);
}
