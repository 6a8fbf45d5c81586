// The sampler's API. Every list is `pageOf(item)`, and every error has the shape of `errorSchema`.
import { z } from 'zod';
import {
  bilingual,
  businessDay,
  count,
  idText,
  pageQuery,
  requiredText,
  time,
  userText,
} from '../../core/contracts/common.ts';
import { notAHostName, toHostName } from '../host-name.ts';
import { calibrationSchema, gatesSchema } from './calibration.ts';
import {
  judgeLanguageSchema,
  judgementSchema,
  judgeSettingsSchema,
  REASON_CODES,
  robotsCopySchema,
  verdictSchema,
} from './judgement.ts';

export const hostName = z
  .string()
  .transform((text, context) => {
    const name = toHostName(text);
    if (name !== null) return name;
    const params = { code: 'NOT_A_HOST_NAME', values: { text: text.slice(0, 300) } };
    context.addIssue({ code: 'custom', message: notAHostName(text), params });
    return z.NEVER;
  })
  .describe('A host name. It is kept in lower case and punycode');

export const actorName = requiredText(100);
export const note = requiredText(1000);
const keyword = userText.trim().max(253).optional().describe('Part of the domain, in any letter case');

export const domainParams = z.object({ domain: hostName });
export const searchQuery = pageQuery.extend({ keyword });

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
  failure_count: count.describe('Samplings in a row that ended in unknown, without those that a signal added'),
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

export const MAX_CLAIM = 1000;

/** POST /v1/claims → 200 `claimedSchema`, with the domains exported longest ago; there may be none. */
export const claimRequestSchema = z.object({
  claimant: actorName,
  limit: z.int().min(1).max(MAX_CLAIM).default(10),
  ttl_seconds: z
    .int()
    .min(1)
    .max(7 * 86_400)
    .default(3600),
});
export type ClaimRequest = z.infer<typeof claimRequestSchema>;
export const claimedSchema = z.object({
  claim_id: z.string().describe('Shown this once. Hints need it'),
  expires_at: time,
  items: z.array(z.object({ domain: z.string(), reason_code: z.enum(RULE_REASONS), exported_at: time })),
});
export type Claimed = z.infer<typeof claimedSchema>;
/** GET /v1/claims?keyword, by domain: those that have not expired */
export const claimSchema = z.object({ domain: z.string(), claimant: z.string(), claimed_at: time, expires_at: time });
export type Claim = z.infer<typeof claimSchema>;

/** POST /v1/hints → 200 `domainRowSchema`; 409 `CLAIM_NOT_HELD` */
export const hintSchema = z.object({
  claim_id: idText,
  domain: hostName,
  verdict: verdictSchema.describe('unknown gives the domain back unresolved'),
  note: note.optional(),
});
export type Hint = z.infer<typeof hintSchema>;

/** POST /v1/session → 200 `samplerSessionSchema` and a cookie; 401 `INVALID_TOKEN`. */
export const samplerSignInSchema = z.object({
  token: z.string().trim().max(1024),
  name: actorName.describe('For the audit trail'),
});
/** GET /v1/session. DELETE /v1/session → 204. */
export const samplerSessionSchema = z.object({ name: z.string() });
export type SamplerSession = z.infer<typeof samplerSessionSchema>;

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
