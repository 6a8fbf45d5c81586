// What a crawler imports as `crawlbook/client`.
import { z } from 'zod';
import { count } from '../core/contracts/common.ts';
import {
  leasedTaskSchema,
  releaseSchema,
  renewalSchema,
  type LeasedTask,
  type leaseRequestSchema,
  type Release,
  type Renewal,
} from '../core/contracts/tasks.ts';
import { verdictSchema, type CandidateToJudge, type Verdict } from '../core/contracts/verdicts.ts';
import { assetCheckSchema, type AssetCheck } from '../core/contracts/videos.ts';
import { assetRecallSchema, type AssetRecall } from '../core/contracts/recall.ts';
import { runReportSchema, type RunReport } from '../core/report/run-report.ts';
import { createPost, type CallOptions, type ClientOptions } from './post.ts';

export { CrawlbookError } from './error.ts';
export type { VideoFacts } from '../core/business-rules/video-facts.ts';
export type { TaskKind } from '../core/contracts/tasks.ts';
export type { PackageRules } from '../core/package-rules.ts';
export type { Candidate, Step } from '../core/report/run-report.ts';
export type { Platform, SourceType } from '../core/vocabulary.ts';
export type {
  AssetCheck,
  AssetRecall,
  CallOptions,
  CandidateToJudge,
  ClientOptions,
  LeasedTask,
  Release,
  Renewal,
  RunReport,
  Verdict,
};
export type LeaseRequest = z.input<typeof leaseRequestSchema>;
export type VideoToCheck = Pick<CandidateToJudge, 'url' | 'author_id'>;

/** Each method makes one request, and throws a `CrawlbookError` when it fails. Retrying is up to the caller. */
export interface CrawlbookClient {
  /** Due tasks, by priority and then due time. Empty when nothing is due. */
  lease(request: LeaseRequest, options?: CallOptions): Promise<LeasedTask[]>;
  /** Extends the lease by as long as it was taken for. Throws `LEASE_LOST` once it has ended. */
  renew(runId: string, options?: CallOptions): Promise<Renewal>;
  /** Hands an unfinished run back, without using up a retry. Safe to repeat. */
  release(runId: string, options?: CallOptions): Promise<Release>;
  /** Where the listing of the run's account may stop, and which videos to try again. */
  recall(runId: string, options?: CallOptions): Promise<AssetRecall>;
  /** Which of these videos are already stored or blocked, in order. Give `author_id` where it is known. */
  check(runId: string, videos: readonly (string | VideoToCheck)[], options?: CallOptions): Promise<AssetCheck[]>;
  /** What the run's business rules say of each candidate, in order. With `is_complete`, never `needs_details`. */
  judge(runId: string, candidates: readonly CandidateToJudge[], options?: CallOptions): Promise<Verdict[]>;
  /** Resolves once the reports are in the log. If one is malformed, none is accepted. Safe to repeat. */
  report(reports: RunReport | readonly RunReport[], options?: CallOptions): Promise<{ accepted: number }>;
}

/** The shape of a run report. The few rules that span fields are in docs/crawlers/run-reports.md. */
export const runReportJsonSchema: Record<string, unknown> = {
  title: 'Crawlbook run report',
  ...z.toJSONSchema(runReportSchema, { io: 'input' }),
};

const itemsOf = <Item>(item: z.ZodType<Item>) => z.object({ items: z.array(item) });
const leased = itemsOf(leasedTaskSchema);
// An older server does not say where a copy is, and has no blocks.
const checked = itemsOf(
  assetCheckSchema.extend({
    media_ref: assetCheckSchema.shape.media_ref.default(null),
    is_blocked: z.boolean().default(false),
    needs_author: z.boolean().default(false),
  }),
);
const judged = itemsOf(verdictSchema);
const accepted = z.object({ accepted: count });

const json = (value: unknown) => ({ type: 'application/json', text: JSON.stringify(value) });
const runPath = (runId: string) => `/runs/${encodeURIComponent(runId)}`;

export function createClient(options: ClientOptions): CrawlbookClient {
  const post = createPost(options);
  return {
    lease: async (request, { signal } = {}) =>
      (await post({ path: '/tasks:lease', body: json(request), answer: leased, signal })).items,
    renew: (runId, { signal } = {}) => post({ path: `${runPath(runId)}/renew`, answer: renewalSchema, signal }),
    release: (runId, { signal } = {}) => post({ path: `${runPath(runId)}/release`, answer: releaseSchema, signal }),
    recall: (run_id, { signal } = {}) =>
      post({ path: '/assets:recall', body: json({ run_id }), answer: assetRecallSchema, signal }),
    async check(run_id, videos, { signal } = {}) {
      const urls = videos.map((video) => (typeof video === 'string' ? video : video.url));
      const author_ids = videos.map((video) => (typeof video === 'string' ? null : video.author_id));
      const body = json({ run_id, urls, ...(author_ids.some(Boolean) && { author_ids }) });
      return (await post({ path: '/assets:check', body, answer: checked, signal })).items;
    },
    judge: async (run_id, candidates, { signal } = {}) =>
      (await post({ path: '/rules:judge', body: json({ run_id, candidates }), answer: judged, signal })).items,
    async report(reports, { signal } = {}) {
      const lines = [reports].flat().map((report) => `${JSON.stringify(report)}\n`);
      if (lines.length === 0) return { accepted: 0 };
      const body = { type: 'application/x-ndjson', text: lines.join('') };
      return post({ path: '/reports', body, answer: accepted, signal });
    },
  };
}
