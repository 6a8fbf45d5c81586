import { compileRules } from '../../core/business-rules/judge.ts';
import { toBusinessTime } from '../../core/calendar.ts';
import { HOUR, MINUTE, SECOND } from '../../core/clock.ts';
import type { LeasedTask } from '../../core/contracts/tasks.ts';
import { SAMPLE_THUMBNAIL_REF } from '../../core/media.ts';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { toHeaders } from '../../core/report/delivery.ts';
import { stagesPassed } from '../../core/report/funnel.ts';
import type { Candidate, RunReport, Step } from '../../core/report/run-report.ts';
import { knownVideoFields } from '../../core/video-fields.ts';
import { STAGES } from '../../core/vocabulary.ts';
import type { LogMessage } from '../../infra/log/log.ts';
import { leaseTasks } from '../../scheduler/leases.ts';
import { checkAssets } from '../../warehouse/read/check-assets.ts';
import { dayAt, listSource, sourceOf, type Listing, type World } from './listing.ts';
import type { DemoContext } from './state.ts';
import { between, randomOf } from './supply.ts';

const SAMPLE_CRAWLER = 'sample-crawler';
const FAILED_DOWNLOADS = 0.02;
const BYTES_PER_PIXEL_SECOND = 0.2;
/** A summary, and then the end of the crawler's error output. */
const ERROR_MESSAGES: Record<string, string[]> = {
  NOT_FOUND: ['this account does not exist', 'ERROR: the profile page answered HTTP 404: Not Found'],
  NETWORK_ERROR: [
    'the connection was reset',
    'WARNING: connection reset by peer, trying again (2/3)',
    'WARNING: connection reset by peer, trying again (3/3)',
    'ERROR: page 1 of the listing could not be fetched: [Errno 104] Connection reset by peer',
  ],
  TIMEOUT: ['the listing took too long', 'ERROR: no answer for page 2 of the listing within 30 s'],
  INCOMPLETE_LISTING: [
    'the second page of the listing was empty',
    'WARNING: page 2 had no entries, though page 1 promised more; giving up after 3 tries',
  ],
  VIDEOS_REFUSED: ['every video was refused', 'ERROR: the video page answered HTTP 403: Forbidden (20 of 20 videos)'],
  CRAWLER_ERROR: [
    'the search results could not be read',
    'Traceback (most recent call last):',
    '  File "sample_crawler/search.py", line 88, in entries',
    '    items = page["results"]["items"]',
    "KeyError: 'items'",
  ],
};

export interface Run {
  task: LeasedTask;
  listing: Listing;
  startedAt: number;
  finishedAt: number;
}

/** What the library knew of a video before the run. */
type LookUp = (url: string) => { written_by_source: boolean; in_library: boolean; is_blocked?: boolean } | undefined;

type Outcome = Omit<Step, 'processed_at'>;

const WRITTEN: Outcome = { stage: 'asset_written', result: 'pass' };

/** Takes a listing through the stages as a worker does, with the task's own rules. */
export function reportOf({ task, listing, startedAt, finishedAt }: Run, lookUp: LookUp): RunReport {
  const { run_id, package_id, source_type, source_id, rule_version } = task;
  const times = { started_at: toBusinessTime(startedAt), finished_at: toBusinessTime(finishedAt) };
  const run = { run_id, revision: 1, package_id, source_type, source_id, ...times };
  if (listing.errorCode !== undefined) {
    return {
      ...run,
      status: 'failed',
      error_code: listing.errorCode,
      error_message: `Sample: ${ERROR_MESSAGES[listing.errorCode]?.join('\n') ?? listing.errorCode}`,
    };
  }

  const judge = compileRules(task.rules.business_rules);
  const seen = new Set<string>();
  const candidates = listing.videos.map((facts, index): Candidate => {
    const { url, title, author, published_at } = facts;
    const known = lookUp(url);
    const refusal = findRefusal(url, seen.has(url), known);
    seen.add(url);
    const outcomes: Outcome[] = [{ stage: 'canonicalized', result: refusal ? 'reject' : 'pass', reason_code: refusal }];
    const isStillIn = () => outcomes.at(-1)?.result === 'pass';
    if (isStillIn()) {
      for (const result of judge.decide(facts)) outcomes.push({ stage: 'business_passed', rule_version, ...result });
    }
    if (isStillIn()) outcomes.push(download(url, known?.in_library));
    if (isStillIn()) outcomes.push(WRITTEN);
    const processed_at = toBusinessTime(
      startedAt + Math.round(((finishedAt - startedAt) * (index + 1)) / listing.videos.length),
    );
    const steps = outcomes.map((outcome) => ({ ...outcome, processed_at }));
    const fields = knownVideoFields({ ...facts, ...(isStillIn() && storedFieldsOf(facts)) });
    const fetched_at = times.started_at;
    return { candidate_id: String(index + 1), url, title, author, published_at, fetched_at, ...fields, steps };
  });
  return { ...run, status: 'succeeded', candidates };
}

const storedFieldsOf = ({
  width,
  height,
  duration_seconds,
}: Pick<Candidate, 'width' | 'height' | 'duration_seconds'>) => ({
  media_bytes: Math.round((width ?? 0) * (height ?? 0) * (duration_seconds ?? 0) * BYTES_PER_PIXEL_SECOND),
  thumbnail_ref: SAMPLE_THUMBNAIL_REF,
});

function findRefusal(url: string, isRepeat: boolean, known: ReturnType<LookUp>): string | undefined {
  if (assetKeyOf(url) === null) return 'NO_CONTENT_URL';
  if (isRepeat) return 'DUPLICATE_IN_RUN';
  if (known?.is_blocked) return 'BLOCKED';
  return known?.written_by_source ? 'ALREADY_WRITTEN' : undefined;
}

function download(url: string, isStored = false): Outcome {
  if (isStored) return { stage: 'downloaded', result: 'pass', reason_code: 'ALREADY_STORED' };
  return randomOf(url)() < FAILED_DOWNLOADS
    ? { stage: 'downloaded', result: 'reject', reason_code: 'TIMEOUT', retry_count: 2 }
    : { stage: 'downloaded', result: 'pass' };
}

const isFailedDownload = ({ stage, result }: Step) => stage === 'downloaded' && result === 'reject';

export const hasFailedDownloads = ({ candidates }: RunReport): boolean =>
  candidates?.some(({ steps }) => steps.some(isFailedDownload)) ?? false;

/** The run's next revision, in which the downloads that had failed came through. */
export function withDownloadsRetried(report: RunReport, at: Date): RunReport {
  const processed_at = toBusinessTime(at);
  const retried: Outcome[] = [{ stage: 'downloaded', result: 'pass', retry_count: 3 }, WRITTEN];
  const candidates = report.candidates?.map((candidate) => ({
    ...candidate,
    ...(candidate.steps.some(isFailedDownload) && storedFieldsOf(candidate)),
    steps: candidate.steps.flatMap((step) =>
      isFailedDownload(step) ? retried.map((outcome) => ({ ...outcome, processed_at })) : step,
    ),
  }));
  return { ...report, revision: report.revision + 1, candidates };
}

export const toMessage = (report: RunReport, received_at: Date, reason: string | null = null): LogMessage => ({
  key: report.run_id,
  value: Buffer.from(JSON.stringify(report)),
  headers: toHeaders({ origin: 'live', actor: SAMPLE_CRAWLER, reason, batch_id: null, received_at }),
});

const LEASE = { worker_id: SAMPLE_CRAWLER, limit: 1, lease_seconds: 60 };

/** Runs the next sample task that is due, on the service's own clock. */
export async function crawlLive(context: DemoContext, world: World): Promise<void> {
  const { clock, log } = context;
  const [task] = await leaseTasks(context, LEASE, { samples: true });
  if (!task) return;
  const startedAt = clock.now().getTime();
  const listing = listSource(world, task, startedAt);
  const videos = listing.errorCode === undefined ? listing.videos : [];
  const asked = { urls: videos.map(({ url }) => url), author_ids: videos.map(({ author_id }) => author_id) };
  const checks = new Map(
    (await checkAssets(context, { run_id: task.run_id, ...asked })).map((check) => [check.url, check]),
  );
  const now = clock.now();
  const report = reportOf({ task, listing, startedAt, finishedAt: now.getTime() }, (url) => checks.get(url));
  await log.append([toMessage(report, now)]);
}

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
