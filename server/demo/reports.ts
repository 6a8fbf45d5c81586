import { toBusinessTime } from '../../core/business-day.ts';
import { compileRules } from '../../core/business-rules/judge.ts';
import type { LeasedTask } from '../../core/contracts/tasks.ts';
import { toHeaders } from '../../core/report/delivery.ts';
import type { Candidate, RunReport, Step } from '../../core/report/run-report.ts';
import { assetKeyOf } from '../../core/platforms/video-key.ts';
import type { LogMessage } from '../../infra/log/log.ts';
import type { Listing } from './listing.ts';
import { randomOf } from './random.ts';

export const SAMPLE_CRAWLER = 'sample-crawler';
const FAILED_DOWNLOADS = 0.02;

export interface Run {
  task: LeasedTask;
  listing: Listing;
  startedAt: number;
  finishedAt: number;
}

/** What the library knew of a video before the run. */
export type LookUp = (url: string) => { written_by_source: boolean; in_library: boolean } | undefined;

type Outcome = Omit<Step, 'processed_at'>;

const WRITTEN: Outcome = { stage: 'asset_written', result: 'pass' };

/** Takes a listing through the stages as a worker does, with the task's own rules. */
export function reportOf({ task, listing, startedAt, finishedAt }: Run, lookUp: LookUp): RunReport {
  const { run_id, package_id, source_type, source_id, rule_version } = task;
  const times = { started_at: toBusinessTime(startedAt), finished_at: toBusinessTime(finishedAt) };
  const run = { run_id, revision: 1, package_id, source_type, source_id, ...times };
  if (listing.errorCode !== undefined) return { ...run, status: 'failed', error_code: listing.errorCode };

  const judge = compileRules(task.rules.business_rules);
  const seen = new Set<string>();
  const candidates = listing.videos.map((facts, index): Candidate => {
    const { url, title, author, published_at } = facts;
    const known = lookUp(url);
    const refusal = findRefusal(url, seen.has(url), known?.written_by_source);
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
    return { candidate_id: String(index + 1), url, title, author, published_at, fetched_at: times.started_at, steps };
  });
  return { ...run, status: 'succeeded', candidates };
}

function findRefusal(url: string, isRepeat: boolean, wasWritten = false): string | undefined {
  if (assetKeyOf(url) === null) return 'NO_CONTENT_URL';
  if (isRepeat) return 'DUPLICATE_IN_RUN';
  return wasWritten ? 'ALREADY_WRITTEN' : undefined;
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
