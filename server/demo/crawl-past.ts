import { HOUR, MINUTE, SECOND } from '../../core/clock.ts';
import { stagesPassed } from '../../core/report/funnel.ts';
import type { RunReport } from '../../core/report/run-report.ts';
import { STAGES } from '../../core/vocabulary.ts';
import { leaseTasks } from '../../scheduler/leases.ts';
import { dayAt, listSource, sourceOf, type World } from './listing.ts';
import { between, randomOf } from './random.ts';
import { reportOf, SAMPLE_CRAWLER, toMessage, type Run } from './reports.ts';
import type { DemoContext } from './state.ts';

/** The crawler leases all that is due this often, and works through it until the next time. */
export const ROUND_MS = 8 * HOUR;
const LONGEST_RUN_MS = 6 * MINUTE;

/** The same stores at another time. Only what is called with it sees that time. */
export const contextAt = (context: DemoContext, time: number): DemoContext => ({
  ...context,
  clock: { now: () => new Date(time) },
});

/** Gives a function that crawls one round of the past, and resolves once the scheduler has read its reports. */
export function createPastCrawler(context: DemoContext, world: World, signal: AbortSignal) {
  // The warehouse is rounds behind, so the crawler remembers which sources wrote each video.
  const writers = new Map<string, Set<string>>();

  function crawl(run: Run): RunReport {
    const { source_id } = run.task;
    const report = reportOf(run, (url) => ({
      in_library: writers.has(url),
      written_by_source: writers.get(url)?.has(source_id) ?? false,
    }));
    for (const { url } of report.candidates?.filter((one) => stagesPassed(one) === STAGES.length) ?? []) {
      writers.set(url, (writers.get(url) ?? new Set<string>()).add(source_id));
    }
    return report;
  }

  return async (time: number): Promise<RunReport[]> => {
    // The lease reaches past the real present, or the running scheduler would expire it.
    const lease_seconds = Math.ceil((context.clock.now().getTime() + HOUR - time) / SECOND);
    const request = { worker_id: SAMPLE_CRAWLER, limit: 1000, lease_seconds };
    const tasks = await leaseTasks(contextAt(context, time), request, { samples: true });
    if (tasks.length === 0) return [];

    const runs = tasks.map((task, index): Run => {
      const random = randomOf(world.seed, 'timing', sourceOf(task).target, index, dayAt(world, time));
      const startedAt = time + between(random, 0, ROUND_MS - LONGEST_RUN_MS);
      const finishedAt = startedAt + between(random, 20 * SECOND, LONGEST_RUN_MS);
      return { task, listing: listSource(world, task, startedAt), startedAt, finishedAt };
    });
    const done = runs
      .sort((a, b) => a.startedAt - b.startedAt)
      .map((run) => ({ report: crawl(run), at: run.finishedAt }));
    await context.log.append(done.map(({ report, at }) => toMessage(report, new Date(at))));
    await context.log.waitForReader('scheduler', signal);
    return done.map(({ report }) => report);
  };
}
