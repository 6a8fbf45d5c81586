import { addSource } from '../../catalog/drafts/edit-source.ts';
import { publishPackage } from '../../catalog/drafts/publish.ts';
import { createPackage, editPackage } from '../../catalog/packages/edit-package.ts';
import { DAY, MINUTE } from '../../core/clock.ts';
import type { RunReport } from '../../core/report/run-report.ts';
import type { Actor } from '../../core/roles.ts';
import { reviewPackages } from '../../warehouse/read/package-health.ts';
import { catchUp } from '../../warehouse/write/catch-up.ts';
import { catchUpLibrary } from '../../warehouse/write/library.ts';
import { refreshMirrors } from '../../warehouse/write/mirror.ts';
import { sealOpenHistory } from '../../warehouse/write/seal.ts';
import { openHistory } from '../../warehouse/write/state.ts';
import {
  contextAt,
  createPastCrawler,
  hasFailedDownloads,
  ROUND_MS,
  toMessage,
  withDownloadsRetried,
} from './crawler.ts';
import { timeAt, type World } from './listing.ts';
import { createSampleBoard } from './sample-board.ts';
import { noteLoaded, noteProgress, type DemoContext } from './state.ts';
import { SAMPLE_PACKAGES, SAMPLE_RULES, type SamplePackage } from './story.ts';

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
  await catchUpLibrary(context, signal);
  await reviewPackages(context);
  await refreshMirrors(context);
  await createSampleBoard(context, OPERATOR);
  await noteLoaded(db);
}

async function foldAll(context: DemoContext, signal: AbortSignal): Promise<void> {
  await context.log.waitForReader('warehouse', signal);
  await catchUp(context, signal);
}

const OPERATOR: Actor = { name: 'sample-operator', role: 'operator', userId: null };
const OWNER = 'Sample team';
// A source keeps the time of day at which it was published, so publishing in waves spreads the runs over the day.
const WAVES = 3;

interface OperatorAction {
  day: number;
  run(context: DemoContext): Promise<void>;
}

/** What an operator does to the sample packages in the course of their history, in order. */
const operatorActions = (firstDay: number): OperatorAction[] =>
  SAMPLE_PACKAGES.flatMap((pack, index) => actionsOf(pack, firstDay, index)).sort((a, b) => a.day - b.day);

function actionsOf(
  { name, description, sports, laterEdit }: SamplePackage,
  firstDay: number,
  turn: number,
): OperatorAction[] {
  const sources = sports.flatMap(({ categories: [category_l1, category_l2, category_l3], sources }) =>
    sources.map((source) => ({ ...source, categories: { category_l1, category_l2, category_l3 } })),
  );
  let package_id = '';

  async function create(context: DemoContext): Promise<void> {
    ({ package_id } = await createPackage(context, OPERATOR, { name, description, owner: OWNER, is_sample: true }));
    await openHistory(context.db, [package_id]);
    await editPackage(context, OPERATOR, package_id, { rules: SAMPLE_RULES });
  }

  async function publishWave(context: DemoContext, wave: number): Promise<void> {
    for (const source of sources.filter((_, index) => (index + turn) % WAVES === wave)) {
      const { source_type, platform, target, label, period, priority = 'normal', categories } = source;
      const subject =
        source_type === 'query'
          ? { query_text: target, origin: 'direct' as const }
          : { account_url: target, account_name: label };
      const values = { ...subject, ...categories, platform, priority, schedule_period: period };
      await addSource(context, OPERATOR, { package_id, source_type }, values);
    }
    await publishPackage(context, OPERATOR, package_id);
  }

  const actions: OperatorAction[] = [{ day: firstDay, run: create }];
  for (let wave = 0; wave < WAVES; wave++) {
    actions.push({ day: firstDay + wave / WAVES, run: (context) => publishWave(context, wave) });
  }
  if (laterEdit) {
    actions.push({
      day: Math.max(laterEdit.day, firstDay + 1),
      async run(context) {
        await editPackage(context, OPERATOR, package_id, { rules: laterEdit.rules });
        await publishPackage(context, OPERATOR, package_id);
      },
    });
  }
  return actions;
}
