import { pageOf } from '../../core/contracts/common.ts';
import { assetRecallSchema } from '../../core/contracts/recall.ts';
import { runParams } from '../../core/contracts/runs.ts';
import {
  leasedTaskSchema,
  leaseRequestSchema,
  releaseSchema,
  renewalSchema,
  type LeasedTask,
} from '../../core/contracts/tasks.ts';
import { judgeRequestSchema, verdictSchema } from '../../core/contracts/verdicts.ts';
import { assetCheckRequestSchema, assetCheckSchema } from '../../core/contracts/videos.ts';
import { packageRulesSchema, type PackageRules } from '../../core/package-rules.ts';
import { MAX_REPORT_BYTES } from '../../core/report/run-report.ts';
import { judgeCandidates } from '../../scheduler/judge-candidates.ts';
import { leaseTasks, releaseRun, renewLease } from '../../scheduler/leases.ts';
import { checkAssets } from '../../warehouse/read/check-assets.ts';
import { recallAssets } from '../../warehouse/read/recall-assets.ts';
import type { Api, ApiContext } from '../api/context.ts';

const taskWithoutRulesSchema = leasedTaskSchema.omit({ rules: true });

/** The answer to a lease call, by its schema. Rules are most of it, so those that tasks share are encoded once. */
function serializeLeases({ items }: { items: LeasedTask[] }): string {
  const distinctRules = new Set<PackageRules>(items.map(({ rules }) => rules));
  const rulesJson = new Map(
    [...distinctRules].map((rules) => [rules, JSON.stringify(packageRulesSchema.encode(rules))]),
  );
  const tasks = items.map(
    (task) =>
      `${JSON.stringify(taskWithoutRulesSchema.parse(task)).slice(0, -1)},"rules":${rulesJson.get(task.rules)}}`,
  );
  return `{"items":[${tasks.join(',')}],"next_page_token":null}`;
}

export function taskRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/worker/tasks::lease',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Lease due tasks',
        description: 'By priority, then due time. The list is empty when nothing is due, and never has a next page.',
        body: leaseRequestSchema,
        response: { 200: pageOf(leasedTaskSchema) },
      },
      serializerCompiler: () => serializeLeases,
    },
    async ({ body }) => ({ items: await leaseTasks(context, body), next_page_token: null }),
  );

  api.post(
    '/worker/runs/:run_id/renew',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: "Renew a run's lease",
        description: 'Answers 409 once the lease is lost.',
        params: runParams,
        response: { 200: renewalSchema },
      },
    },
    ({ params }) => renewLease(context, params.run_id),
  );

  api.post(
    '/worker/runs/:run_id/release',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Hand an unfinished run back',
        description: 'Its task can be leased at once, and uses up no retry. Safe to repeat.',
        params: runParams,
        response: { 200: releaseSchema },
      },
    },
    ({ params }) => releaseRun(context, params.run_id),
  );

  api.post(
    '/worker/rules::judge',
    {
      config: { access: 'crawl' },
      bodyLimit: MAX_REPORT_BYTES,
      schema: {
        tags: ['Workers'],
        summary: "Judge candidates by their run's business rules",
        description:
          'In the order given, by the version that the run was leased with. After `needs_details`, send the candidate again with its details and `is_complete`.',
        body: judgeRequestSchema,
        response: { 200: pageOf(verdictSchema) },
      },
    },
    async ({ body }) => ({ items: await judgeCandidates(context, body), next_page_token: null }),
  );
}

export function assetRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/worker/assets::check',
    {
      config: { access: 'crawl' },
      bodyLimit: MAX_REPORT_BYTES,
      schema: {
        tags: ['Workers'],
        summary: 'Which of these videos are already stored, and which are blocked',
        body: assetCheckRequestSchema,
        response: { 200: pageOf(assetCheckSchema) },
      },
    },
    async ({ body }) => ({ items: await checkAssets(context, body), next_page_token: null }),
  );

  api.post(
    '/worker/assets::recall',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: "Where the listing of a run's account may stop, and which videos to try again",
        body: runParams,
        response: { 200: assetRecallSchema },
      },
    },
    ({ body }) => recallAssets(context, body.run_id),
  );
}
