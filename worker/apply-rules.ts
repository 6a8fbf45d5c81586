import { setImmediate as letOthersRun } from 'node:timers/promises';
import { compileRules, type Judge, type RuleResult } from '../core/business-rules/judge.ts';
import type { BanWatch } from './ban-watch.ts';
import { addStep, discardExtraction, needsDownload, type Video } from './candidates.ts';
import { rejectIfBlocked } from './canonicalize.ts';
import type { RunContext } from './context.ts';
import type { Details, Listing, VideoFetcher } from './crawler.ts';
import { demandsOf, endsRun, fetchVideo, isSuspicious } from './fetch-video.ts';
import { knownOf, recall, remember } from './remembered.ts';

/** Gives each video its `business_passed` steps, and returns those that passed. */
export async function applyRules(
  run: RunContext,
  videos: Video[],
  watch: BanWatch,
  { mayTranslateTitles = false }: Listing,
): Promise<Video[]> {
  const rules = compileRules(run.task.rules.business_rules);
  const passed: Video[] = [];
  for (const video of videos) {
    // Matching is synchronous, and a long listing must not hold up renewals, or the server under `serve --worker`.
    await letOthersRun();
    run.signal.throwIfAborted();
    if (await judge(run, rules, video, watch, mayTranslateTitles)) passed.push(video);
    else await discardExtraction(video);
  }
  await watch.finish();
  return passed;
}

async function judge(
  run: RunContext,
  rules: Judge,
  video: Video,
  watch: BanWatch,
  mayBeTranslated: boolean,
): Promise<boolean> {
  const { fetcher } = run;
  if (!fetcher) return addVerdict(run, video, rules.screen(video.facts) ?? rules.decide(video.facts));
  const listed = mayBeTranslated ? { ...video.facts, title: null } : video.facts;
  const recalled = recall(run, rules, video, listed);
  if (recalled) {
    video.facts = recalled.facts;
    return addVerdict(run, video, recalled.results, recalled.isTooLarge);
  }
  const screened = rules.screen(listed);
  const isInDoubt = video.needsAuthor || (needsDownload(run, video) && fetcher.mayBeTooLarge(listed));
  if (screened && !(isInDoubt && allPass(screened))) return addVerdict(run, video, screened);

  const details = await readDetails(run, fetcher, video, watch);
  if (!details) return false;
  const { isTooLarge = false, ...facts } = details;
  video.facts = { ...video.facts, ...knownOf(facts) };
  watch.served(video);
  const isNews = video.facts.author_id !== listed.author_id && (video.needsAuthor || listed.author_id);
  if (isNews && (await rejectIfBlocked(run, video))) return false;
  // The report will hold the details, so the verdict must rest on them too.
  const hasPassed = addVerdict(run, video, rules.decide(video.facts), isTooLarge && needsDownload(run, video));
  if (!hasPassed) remember(run, video);
  return hasPassed;
}

const allPass = (results: RuleResult[]) => results.every(({ result }) => result === 'pass');

function addVerdict(run: RunContext, video: Video, results: RuleResult[], isTooLarge = false): boolean {
  const { rule_version } = run.task;
  for (const result of results) addStep(run, video, 'business_passed', { ...result, rule_version });
  if (!allPass(results)) return false;
  // Rejected only at its download, it would count toward the yield of every run that lists it.
  if (isTooLarge) addStep(run, video, 'business_passed', { result: 'reject', reason_code: 'TOO_LARGE' });
  return !isTooLarge;
}

/** Gives nothing, and rejects the video, if the failure is its own. Any other fails the run. */
async function readDetails(
  run: RunContext,
  fetcher: VideoFetcher,
  video: Video,
  watch: BanWatch,
): Promise<Details | undefined> {
  const { url, facts } = video;
  const fetched = await fetchVideo(run, run.settings.detailsTimeoutMs, (signal) =>
    fetcher.details(url, signal, demandsOf(run, video)),
  );
  if (!fetched.failure) return fetched.value;
  const { failure, retries: retry_count } = fetched;
  const { code, message } = failure;
  // These say nothing about the video, so the run's yield is unknown.
  if (endsRun(failure) || code === 'TIMEOUT' || code === 'NETWORK_ERROR') throw failure;
  run.logger.info({ url, code, reason: message }, "Cannot read a video's details");
  addStep(run, video, 'business_passed', { result: 'reject', reason_code: code, retry_count });
  if (code === 'NOT_FOUND' || isSuspicious(failure, facts)) await watch.doubt(video, failure);
  return undefined;
}
