import { SECOND } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import { countRun } from '../core/report/funnel.ts';
import type { RunReport } from '../core/report/run-report.ts';
import { applyRules } from './apply-rules.ts';
import { watchForBan } from './ban-watch.ts';
import { clip, discardExtraction, needsDownload, toCandidates, toEntry, type Entry } from './candidates.ts';
import { canonicalize } from './canonicalize.ts';
import type { RunContext } from './context.ts';
import { Interruption, isRefusal, onStorage, toFailure, type Failure } from './crawler.ts';
import { listSource } from './list-source.ts';
import { errorMessageOf } from './run-program.ts';
import { storeVideos } from './store-videos.ts';

const RELEASE_TIMEOUT_MS = 3 * SECOND;

/** One run, from its listing to its last report. Returns why it failed, if it did. */
export async function runTask(run: RunContext): Promise<Failure | null> {
  const { task, spool, clock, logger } = run;
  const { run_id, package_id, source_type, source_id } = task;
  const started_at = clock.now().toISOString();
  let account_name: string | undefined;
  let is_listing_capped: boolean | undefined;
  // Stays unset until the rules are through, since half a filtering would read as low yield.
  let filtered: Entry[] | undefined;

  const snapshot = (revision: number, status: RunReport['status'], error_code?: string): RunReport => ({
    ...{ run_id, revision, package_id, source_type, source_id, account_name, status, error_code, started_at },
    finished_at: status === 'filtered' ? undefined : clock.now().toISOString(),
    is_listing_capped,
    candidates: filtered && toCandidates(filtered),
  });

  let failure: Failure | null = null;
  let isListed = false;
  let entries: Entry[] = [];
  try {
    const listing = await listSource(run);
    isListed = true;
    is_listing_capped = listing.isCapped;
    if (source_type === 'account') account_name = clip(listing.accountName?.trim());
    const listedAt = clock.now().toISOString();
    entries = listing.videos.map((facts) => toEntry(facts, listedAt));
    const watch = watchForBan(run, entries);
    const passed = await applyRules(run, await canonicalize(run, entries), watch, listing);
    filtered = entries;
    const keepForCrash = () => spool.keepForCrash(snapshot(2, 'failed', 'WORKER_STOPPED'));
    await onStorage(run.signal, keepForCrash);
    // This report moves the source's period, so it waits until a download has shown that the worker is not banned.
    const report = snapshot(1, 'filtered');
    let sending: Promise<void> | undefined;
    const sendFiltered = () => (sending ??= onStorage(run.signal, () => spool.send(report).then(keepForCrash)));
    if (!passed.some((video) => needsDownload(run, video))) await sendFiltered();
    await storeVideos(run, passed, watch, sendFiltered);
  } catch (error) {
    failure = toFailure(error);
    logger.warn({ code: failure.code, reason: failure.message }, 'The run did not finish');
  }

  await Promise.allSettled(entries.map(discardExtraction));

  // Before the report, which would otherwise use up a retry.
  if (failure?.code === 'WORKER_STOPPED') await handBack(run);
  if (failure instanceof Interruption && !filtered) return failure;
  // Being cancelled is no failure. The report only keeps what was stored by then.
  if (failure?.code === 'RUN_CANCELLED') {
    await spool.send(snapshot(2, 'filtered'));
    return failure;
  }
  // An account that has just been listed must not be paused as unreachable.
  const code = failure && isListed && isRefusal(failure) ? 'VIDEOS_REFUSED' : failure?.code;
  const report = snapshot(filtered ? 2 : 1, failure ? 'failed' : 'succeeded', code);
  await spool.send(failure ? { ...report, error_message: errorMessageOf(failure) } : report);
  if (!failure) logger.info(countRun(report), 'The run succeeded');
  return failure;
}

async function handBack({ client, task, logger }: RunContext): Promise<void> {
  try {
    await client.release(task.run_id, { signal: AbortSignal.timeout(RELEASE_TIMEOUT_MS) });
  } catch (error) {
    logger.warn({ reason: messageOf(error) }, 'Cannot hand the task back. It is retried when its lease runs out');
  }
}
