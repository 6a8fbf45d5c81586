import { setImmediate as letOthersRun } from 'node:timers/promises';
import { compileRules } from '../core/business-rules/judge.ts';
import type { VideoFacts } from '../core/business-rules/video-facts.ts';
import { addStep, type Entry, type Video } from './candidates.ts';
import type { RunContext } from './context.ts';
import { createDetailsReader } from './fetch-details.ts';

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
    if (!results && reader) {
      const fetched = await reader.read(video);
      if (fetched.failure) {
        const { code, message } = fetched.failure;
        logger.info({ url: video.url, code, reason: message }, "Cannot read a video's details");
        addStep(run, video, 'business_passed', { result: 'reject', reason_code: code, retry_count: fetched.retries });
        continue;
      }
      video.facts = { ...video.facts, ...knownOf(fetched.value) };
    }
    results ??= rules.decide(video.facts);
    for (const result of results)
      addStep(run, video, 'business_passed', { ...result, rule_version: task.rule_version });
    if (results.every(({ result }) => result === 'pass')) passed.push(video);
  }
  await reader?.finish();
  return passed;
}

const knownOf = (facts: VideoFacts): Partial<VideoFacts> =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== null && value !== undefined));
