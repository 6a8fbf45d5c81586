import { setImmediate as letOthersRun } from 'node:timers/promises';
import { compileRules } from '../core/business-rules/judge.ts';
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import { addStep, type Entry, type Video } from './candidates.ts';
import { rejectIfBlocked } from './canonicalize.ts';
import type { RunContext } from './context.ts';
import { CrawlError, isRefusal, type Details, type Failure, type VideoFetcher } from './crawler.ts';
import {
  demandsOf,
  endsRun,
  fetchVideo,
  isAboutTheVideo,
  isSuspicious,
  LONGEST_FINAL_STREAK,
  LONGEST_STREAK,
  mayBeOpenToAll,
  type Fetched,
} from './fetch-video.ts';
import { needsDownload } from './store-videos.ts';

/** Gives each video its `business_passed` steps, and returns those that passed. `listed` is the whole listing. */
export async function applyRules(run: RunContext, videos: Video[], listed: Entry[]): Promise<Video[]> {
  const { task, fetcher, logger, signal } = run;
  const rules = compileRules(task.rules.business_rules);
  const reader = fetcher && createDetailsReader(run, fetcher, listed);
  const passed: Video[] = [];

  for (const video of videos) {
    // Matching is synchronous, and a long listing must not hold up renewals, or the server under `serve --worker`.
    await letOthersRun();
    signal.throwIfAborted();
    let results = rules.screen(video.facts);
    const isSizeInDoubt = needsDownload(run, video) && fetcher?.mayBeTooLarge(video.facts);
    let cannotFit = false;
    if (reader && (!results || ((video.needsAuthor || isSizeInDoubt) && allPass(results)))) {
      const fetched = await reader.read(video);
      if (fetched.failure) {
        const { code, message } = fetched.failure;
        logger.info({ url: video.url, code, reason: message }, "Cannot read a video's details");
        addStep(run, video, 'business_passed', { result: 'reject', reason_code: code, retry_count: fetched.retries });
        continue;
      }
      const listedAuthor = video.facts.author_id;
      const { isTooLarge = false, ...facts } = fetched.value;
      cannotFit = isTooLarge && needsDownload(run, video);
      video.facts = { ...video.facts, ...knownOf(facts) };
      const isNews = video.facts.author_id !== listedAuthor && (video.needsAuthor || listedAuthor);
      if (isNews && (await rejectIfBlocked(run, video))) continue;
      // The report will hold the details, so the verdict must rest on them too.
      results = rules.decide(video.facts);
    }
    results ??= rules.decide(video.facts);
    for (const result of results)
      addStep(run, video, 'business_passed', { ...result, rule_version: task.rule_version });
    if (!allPass(results)) continue;
    // Rejected only at its download, it would count toward the yield of every run that lists it.
    if (cannotFit) addStep(run, video, 'business_passed', { result: 'reject', reason_code: 'TOO_LARGE' });
    else passed.push(video);
  }
  await reader?.finish();
  return passed;
}

const allPass = (results: { result: string }[]) => results.every(({ result }) => result === 'pass');

const knownOf = (facts: VideoFacts): Partial<VideoFacts> =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== null && value !== undefined));

interface DetailsReader {
  /** A failure that it returns is the video's own. One that it throws fails the run. */
  read(video: Video): Promise<Fetched<Details>>;
  /** Throws if the last failures look like a block. */
  finish(): Promise<void>;
}

/**
 * A private video and a blocked worker can get the same answer, and only one of them is low yield. They are told apart
 * by asking again for a witness: a video that is known to be readable.
 */
function createDetailsReader(run: RunContext, fetcher: VideoFetcher, listed: Entry[]): DetailsReader {
  const details = ({ url }: Entry) =>
    fetchVideo(run, run.settings.detailsTimeoutMs, (signal) => fetcher.details(url, signal, demandsOf(run)));
  const unreadable = new Set<Entry>();
  let lastRead: Entry | undefined;
  let streak: Failure[] = [];

  async function ruleOutBlock(): Promise<void> {
    const last = streak.at(-1);
    if (!last) return;
    const witness =
      lastRead ?? listed.find((entry) => entry.isInLibrary && mayBeOpenToAll(entry.facts) && !unreadable.has(entry));
    const answer = witness && (await details(witness));
    if (answer?.failure?.code === 'ACCESS_DENIED' && witness === lastRead) {
      throw new CrawlError('RATE_LIMITED', `A video that this run could read is now refused. ${last.message}`);
    }
    if (answer?.failure && !isAboutTheVideo(answer.failure)) throw answer.failure;
    const isCleared = answer && !answer.failure;
    if (!isCleared && (streak.length >= LONGEST_FINAL_STREAK || !isRefusal(last))) throw last;
    streak = [];
  }

  return {
    async read(video) {
      const fetched = await details(video);
      const { failure } = fetched;
      if (!failure) {
        lastRead = video;
        streak = [];
        return fetched;
      }
      // These say nothing about the video, so the run's yield is unknown.
      if (endsRun(failure) || failure.code === 'TIMEOUT' || failure.code === 'NETWORK_ERROR') throw failure;
      unreadable.add(video);
      // A blocked session can be told that every video is unavailable, which would read as low yield.
      if (failure.code === 'NOT_FOUND' || isSuspicious(failure, video.facts)) streak.push(failure);
      if (streak.length >= LONGEST_STREAK) await ruleOutBlock();
      return fetched;
    },
    finish: ruleOutBlock,
  };
}
