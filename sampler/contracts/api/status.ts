import { z } from 'zod';
import { calibrationSchema, gatesSchema } from '../calibration.ts';
import { bilingual, businessDay, count, time } from '../../../core/contracts/common.ts';
import { judgeSettingsSchema, robotsCopySchema, verdictSchema } from '../judgement.ts';
import { TASK_KINDS } from './domains.ts';
import { searchQuery } from './fields.ts';

export const TASK_STATES = ['running', 'queued', 'delayed'] as const;
/** GET /v1/tasks?keyword&state, by domain */
export const judgementTasksQuery = searchQuery.extend({ state: z.enum(TASK_STATES).optional() });
export const judgementTaskSchema = z.object({
  task_id: z.string(),
  domain: z.string(),
  kind: z.enum(TASK_KINDS),
  state: z.enum(TASK_STATES),
  signal: z.string().nullable(),
  signal_count: count,
  attempt_count: count,
  created_at: time,
  run_at: time,
  last_error: z.string().nullable().describe('Why it waits or was tried again'),
});
export type JudgementTask = z.infer<typeof judgementTaskSchema>;

/** GET /v1/robots?keyword, by domain */
export const robotsRowSchema = robotsCopySchema
  .pick({ url: true, status: true, access: true })
  .extend({ domain: z.string(), fetched_at: time, rule_count: count, sitemap_count: count });
export type RobotsRow = z.infer<typeof robotsRowSchema>;
/** GET /v1/robots/{domain} */
export const robotsRuleSchema = robotsCopySchema.extend({ domain: z.string() });
export type RobotsRule = z.infer<typeof robotsRuleSchema>;

/** GET /v1/summary */
export const samplerSummarySchema = z.object({
  domain_count: count,
  verdicts: z.record(verdictSchema, count),
  task_count: count,
  running_count: count,
  exported_count: count.describe('Waiting for an outside party, claimed or not'),
  claimed_count: count,
  due_count: count.describe('Due for a recheck by the end of today'),
});
export type SamplerSummary = z.infer<typeof samplerSummarySchema>;

/** GET /v1/quality?days */
export const qualityQuery = z.object({ days: z.coerce.number().int().min(1).max(366).default(30) });
export const EXPORT_READINGS = ['rising', 'steady', 'falling', 'too_few'] as const;
export const RESOLUTION_READINGS = ['high', 'low', 'too_few'] as const;
const ratesSchema = z.object({
  decided_count: count.describe('Domains that sampling gave their first verdict other than unknown'),
  exported_count: count,
  export_rate: z.number().nullable().describe('exported_count ÷ (decided_count + exported_count)'),
  returned_count: count.describe('Hints'),
  resolved_count: count.describe('Hints other than unknown'),
  resolution_rate: z.number().nullable().describe('resolved_count ÷ returned_count'),
  expired_count: count.describe('Claims that ran out without a hint'),
});
export type Rates = z.infer<typeof ratesSchema>;
export const qualitySchema = z.object({
  days: z.array(ratesSchema.extend({ day: businessDay })).describe('Oldest first'),
  current: ratesSchema.describe('The last 7 days'),
  previous: ratesSchema.describe('The 7 days before those'),
  export_reading: z.enum(EXPORT_READINGS).describe('rising: the sampler is degrading'),
  resolution_reading: z.enum(RESOLUTION_READINGS).describe('high: it gives up too early. low: exporting is right'),
});
export type Quality = z.infer<typeof qualitySchema>;

/** GET /v1/tables, on one page */
export const samplerTableSchema = z.object({
  name: z.string(),
  key: z.string(),
  suffix: z.enum(['_rule', '_task', '_history']).nullable().describe('Null for a support table'),
  writer: z.string().describe('The one module that writes it'),
  purpose: bilingual,
  page: z.enum(['domains', 'domain', 'tasks', 'robots', 'claims']).nullable(),
});
export type SamplerTable = z.infer<typeof samplerTableSchema>;

/** GET /v1/calibration */
export const calibrationInUseSchema = z.object({
  file: z.string().nullable(),
  calibration: calibrationSchema.nullable(),
  settings: judgeSettingsSchema.describe("The calibration's, or the defaults"),
  gates: gatesSchema,
});
export type CalibrationInUse = z.infer<typeof calibrationInUseSchema>;

/** GET /v1/outbox */
export const outboxStateSchema = z.object({
  is_configured: z.boolean().describe('Whether SAMPLER_CALLBACK_URL is set'),
  pending_count: count,
  oldest_at: time.nullable(),
  last_error: z.string().nullable().describe('Of the oldest callback'),
});
export type OutboxState = z.infer<typeof outboxStateSchema>;
