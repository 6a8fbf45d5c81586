// GET  /strategy-packages/{package_id}/suggestions:       `suggestionsQuery` → `suggestionsSchema`
// POST /strategy-packages/{package_id}/suggestions:apply: `applySuggestionsSchema` → `appliedSuggestionsSchema`,
//      or 409 SUGGESTION_STALE with `staleSuggestionsSchema` as its details, and then nothing is applied.
import { z } from 'zod';
import { SCHEDULE_PERIODS } from '../vocabulary.ts';
import { businessDay, count, fingerprint, idText, pageOf, pageQuery, time } from './common.ts';
import { coverSchema, namedSourceSchema } from './overlap.ts';

export const SUGGESTION_KINDS = ['covered', 'barren', 'rejected', 'saturated'] as const;
export type SuggestionKind = (typeof SUGGESTION_KINDS)[number];
export const MOST_SUGGESTIONS_APPLIED = 10_000;

const kind = z.enum(SUGGESTION_KINDS);
const period = z.literal(SCHEDULE_PERIODS);
const tasksSaved = z.number().describe('In 30 days at the present period; negative when the action adds tasks');
const runCount = count.describe('The succeeded runs that it rests on');

const pause = z.object({ type: z.literal('pause') });
const speedUp = z.object({ type: z.literal('speed_up'), schedule_period: period });
const raiseListingLimit = z.object({
  type: z.literal('raise_listing_limit'),
  listing_limit: count.describe("For the whole package. It goes into the package's draft, which is not published"),
  is_in_draft: z.boolean().describe('The draft already has this limit, and only waits to be published'),
});

const common = namedSourceSchema.extend({
  schedule_period: period,
  tasks_saved_30d: tasksSaved,
  lost_count: count.describe('Videos that it wrote from `from` to `to` and no source that keeps running did'),
});

export const suggestionSchema = z.discriminatedUnion('kind', [
  common.extend({
    kind: z.literal('covered'),
    action: pause,
    evidence: z.object({
      run_count: runCount,
      written_count: count,
      covered_count: count.describe('Those that a source which keeps running wrote too'),
      covered_by: coverSchema.describe('The one of these that wrote most'),
    }),
  }),
  common.extend({
    kind: z.literal('barren'),
    action: pause,
    evidence: z.object({
      run_count: runCount.describe('Succeeded runs in a row that ingested nothing'),
      since: businessDay.describe('The day of the first of them'),
      candidate_count: count,
    }),
  }),
  common.extend({
    kind: z.literal('rejected'),
    action: pause,
    evidence: z.object({
      run_count: runCount,
      since: businessDay,
      candidate_count: count,
      rejected_count: count.describe('By this one rule'),
      rule_id: z.string(),
      reason_code: z.string().describe("The rule's most frequent one"),
    }),
  }),
  common.extend({
    kind: z.literal('saturated'),
    action: z.discriminatedUnion('type', [speedUp, raiseListingLimit]),
    evidence: z.object({
      run_count: runCount,
      since: businessDay,
      listing_limit: count.describe('Of the version that the latest of them ran under'),
      candidate_count: count,
      new_count: count.describe('Candidates that its runs just before had not listed'),
    }),
  }),
]);
export type Suggestion = z.infer<typeof suggestionSchema>;

const blockingRuleSchema = z.object({
  rule_id: z.string(),
  reason_code: z.string().describe("The rule's most frequent one"),
  run_count: runCount,
  since: businessDay.describe('The day of the first of them'),
  reached_count: count.describe('Their candidates that no earlier stage or rule had stopped'),
  rejected_count: count.describe('Those of them that this rule rejected'),
  set_by: z
    .object({ version_number: z.int(), published_at: time })
    .nullable()
    .describe("The publish that last changed the rule; null for a crawler's own rule"),
});
export type BlockingRule = z.infer<typeof blockingRuleSchema>;

export const suggestionsQuery = pageQuery.extend({ kind: kind.optional() });
export type SuggestionsQuery = z.infer<typeof suggestionsQuery>;

const totalSchema = z.object({
  source_count: count,
  tasks_saved_30d: tasksSaved,
  lost_count: count.describe('Distinct videos lost by applying all of them'),
});
export type SuggestionTotal = z.infer<typeof totalSchema>;

/** By kind, then the most tasks saved first. A source has at most one suggestion. */
export const suggestionsSchema = pageOf(suggestionSchema).extend({
  from: businessDay.describe('The first day whose writes are compared'),
  to: businessDay,
  blocking_rules: z
    .array(blockingRuleSchema)
    .describe('The rules that reject nearly everything in the whole package, whatever the page and `kind`'),
  totals: totalSchema
    .extend({
      running_source_count: count.describe('The recurring sources that were looked at'),
      tasks_30d: z.number().describe('What those cost in 30 days at their present periods'),
      video_count: count.describe('Distinct videos that they wrote from `from` to `to`'),
      by_kind: z.record(kind, totalSchema.extend({ fingerprint: z.string() })),
    })
    .describe('Of the whole package, whatever the page and `kind`'),
});
export type Suggestions = z.infer<typeof suggestionsSchema>;

const seenLoss = count.describe('As it was shown. The request is refused if more would be lost now');
const seenAction = z
  .discriminatedUnion('type', [pause, speedUp, raiseListingLimit.partial({ is_in_draft: true })])
  .describe('As it was shown. The request is refused if another would be taken now');
export type SeenAction = z.infer<typeof seenAction>;

export const applySuggestionsSchema = z
  .strictObject({
    suggestions: z
      .array(z.object({ source_id: idText, kind, lost_count: seenLoss.optional(), action: seenAction.optional() }))
      .min(1)
      .max(MOST_SUGGESTIONS_APPLIED)
      .optional()
      .describe('Items of the list can be sent as they are'),
    all: z
      .object({ kind, source_count: count.describe('As it was shown'), lost_count: seenLoss, fingerprint })
      .optional()
      .describe('Every suggestion of one kind, with its figures from `totals.by_kind`'),
  })
  .refine((body) => !body.suggestions !== !body.all, {
    error: 'Send either suggestions or all',
    path: ['suggestions'],
  });
export type ApplySuggestions = z.infer<typeof applySuggestionsSchema>;

export const appliedSuggestionsSchema = totalSchema.extend({
  paused_count: count,
  sped_up_count: count,
  draft_listing_limit: count.nullable().describe('Set when a listing limit waits in the draft to be published'),
});
export type AppliedSuggestions = z.infer<typeof appliedSuggestionsSchema>;

export const staleSuggestionsSchema = z.object({
  stale: z.array(
    z.object({
      source_id: z.string().nullable().describe('Null for `all`'),
      kind,
      reason: z.enum(['NOT_RUNNING', 'NO_LONGER_SUGGESTED', 'LOSES_MORE', 'LIST_CHANGED']),
    }),
  ),
});
export type StaleSuggestion = z.infer<typeof staleSuggestionsSchema>['stale'][number];
