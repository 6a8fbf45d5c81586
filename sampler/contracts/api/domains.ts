import { z } from 'zod';
import { count, time } from '../../../core/contracts/common.ts';
import { judgeLanguageSchema, judgementSchema, REASON_CODES, verdictSchema } from '../judgement.ts';
import { hostName, note, searchQuery } from './fields.ts';

export const MAX_DOMAINS = 10_000;

const hostNames = z
  .array(z.unknown().meta({ type: 'string' }))
  .max(MAX_DOMAINS)
  .pipe(z.array(hostName));

/** POST /v1/domains → 202 `submittedSchema` */
export const submitSchema = z.object({ domains: hostNames });
export const submittedSchema = z.object({
  queued_count: count.describe('New domains. The others are judged or queued already'),
  judged: z.array(z.object({ domain: z.string(), verdict: verdictSchema })).describe('These get no new callback'),
});
export type Submitted = z.infer<typeof submittedSchema>;

/** POST /v1/recheck → 202 `recheckAcceptedSchema` */
export const recheckSchema = z
  .object({
    domain: hostName.optional(),
    domains: hostNames.optional(),
    signal: note.default('unspecified').describe('The anomaly that was seen, such as empty_content'),
  })
  .refine(({ domain, domains }) => domain ?? domains, { error: 'Give domain or domains' });
export const recheckAcceptedSchema = z.object({
  queued_count: count,
  merged_count: count.describe('Domains that had a task already, which now carries the signal'),
  deferred_count: count.describe("Those of queued_count that wait because the day's rechecks are used up"),
});
export type RecheckAccepted = z.infer<typeof recheckAcceptedSchema>;

export const VERDICT_SOURCES = ['sampled', 'hint', 'overrule'] as const;

/** The judge's reasons, and `judge_failed` for a domain on which it kept crashing. */
export const RULE_REASONS = [...REASON_CODES, 'judge_failed', 'hint'] as const;
export type RuleReason = (typeof RULE_REASONS)[number];

/** GET /v1/domains?keyword&verdict, by domain */
export const domainsQuery = searchQuery.extend({ verdict: verdictSchema.optional() });
export const domainRowSchema = z.object({
  domain: z.string(),
  verdict: verdictSchema,
  source: z.enum(VERDICT_SOURCES),
  version: count.describe('Rises with every callback of the domain'),
  reason_code: z.enum(RULE_REASONS).describe('Of the verdict beneath any overrule'),
  language: judgeLanguageSchema.nullable(),
  ratio: z.number().nullable(),
  judged_at: time,
  next_check_at: time,
  exported_at: time.nullable().describe('Set while the domain waits for an outside party'),
});
export type DomainRow = z.infer<typeof domainRowSchema>;

/** GET /v1/domains/{domain}; 404 `NOT_JUDGED` until then. Also the body of a callback. */
export const domainRuleSchema = domainRowSchema.extend({
  base_verdict: verdictSchema.describe('What holds without the overrule'),
  failure_count: count.describe('Samplings in a row that ended in unknown'),
  evidence: judgementSchema.nullable().describe('The last sampling that was followed'),
  hint: z.object({ claimant: z.string(), note: z.string().nullable(), at: time }).nullable(),
  overrule: z.object({ verdict: verdictSchema, actor: z.string(), reason: z.string(), at: time }).nullable(),
});
export type DomainRule = z.infer<typeof domainRuleSchema>;

/** PUT /v1/domains/{domain}/overrule → `domainRuleSchema`. DELETE undoes it, with the same answer; 409 `NOT_OVERRULED`. */
export const overruleSchema = z.object({ verdict: verdictSchema.exclude(['unknown']), reason: note });

export const TASK_KINDS = ['first', 'signal', 'periodic', 'resample'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

/** `held`: an `ssr` that waits for a second one. `ignored`: a failed sampling of a domain that has a verdict. */
export const SAMPLING_EFFECTS = ['set', 'confirmed', 'changed', 'held', 'ignored', 'exported'] as const;
export type SamplingEffect = (typeof SAMPLING_EFFECTS)[number];

/** GET /v1/domains/{domain}/history, newest first, on one page */
export const ratioEntrySchema = z.object({
  sampled_at: time,
  kind: z.enum(TASK_KINDS),
  signal: z.string().nullable(),
  verdict: verdictSchema.describe('What this sampling found'),
  reason_code: z.enum(RULE_REASONS),
  ratio: z.number().nullable(),
  drift: z.number().nullable().describe('The ratio less the median of those before it'),
  render_count: count,
  effect: z.enum(SAMPLING_EFFECTS),
});
export type RatioEntry = z.infer<typeof ratioEntrySchema>;

export const SAMPLER_ACTIONS = ['overrule', 'undo_overrule', 'hint'] as const;
/** GET /v1/domains/{domain}/audit, newest first */
export const samplerAuditSchema = z.object({
  id: count,
  at: time,
  domain: z.string(),
  actor: z.string(),
  action: z.enum(SAMPLER_ACTIONS),
  verdict_before: verdictSchema,
  verdict_after: verdictSchema,
  reason: z.string().nullable(),
});
export type SamplerAudit = z.infer<typeof samplerAuditSchema>;
