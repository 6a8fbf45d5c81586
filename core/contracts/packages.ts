import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { packageRuleChangesSchema } from '../package-rules.ts';
import { PACKAGE_STATUSES, PLATFORMS } from '../vocabulary.ts';
import { businessDay, count, idText, pageOf, pageQuery, requiredText, time, userText } from './common.ts';
import { packageFiguresSchema, recentFiguresSchema } from './figures.ts';
import { FIGURE_SORTS, sortOrder, yieldFilterSchema } from './lists.ts';

export const ATTENTION_REASONS = ['LOW_INGEST_RATE', 'TASKS_FAILING', 'INTAKE_COLLAPSED'] as const;
export type AttentionReason = (typeof ATTENTION_REASONS)[number];

export const newPackageSchema = z.object({
  name: requiredText(200),
  owner: requiredText(200),
  owner_user_id: idText
    .nullish()
    .describe('The user who is notified as the owner; for a new package, its creator by default'),
  description: requiredText(5000),
  rules: packageRuleChangesSchema.optional().describe('Rules and settings that are left out keep their values'),
  rule_set_id: idText
    .nullish()
    .describe("Takes this rule set's published version, beside the package's own rules. Null leaves the set"),
  enabled_platforms: z.array(z.enum(PLATFORMS)).max(100).optional(),
});
export type NewPackage = z.infer<typeof newPackageSchema>;

export const draftRevision = z
  .int32()
  .min(1)
  .optional()
  .describe("The package's `draft_revision` as you last read it. If the draft has changed since, the answer is 409");

export const packageChangesSchema = z.strictObject({
  ...newPackageSchema.partial().shape,
  draft_revision: draftRevision,
});
export type PackageChanges = z.infer<typeof packageChangesSchema>;

export const packageSchema = z.object({
  package_id: z.string(),
  name: z.string(),
  owner: z.string(),
  owner_user_id: z.string().nullable(),
  description: z.string(),
  status: z.enum(PACKAGE_STATUSES),
  attention_reasons: z.array(z.enum(ATTENTION_REASONS)).describe('Empty unless the status is `needs_attention`'),
  is_sample: z.boolean(),
  version_id: z.string().nullable().describe('The published version; null until the first is published'),
  version_number: z.int().nullable(),
  has_draft: z.boolean(),
  draft_revision: z.int().describe('Changes with every change to the draft'),
  query_count: count,
  account_count: count,
  categories: z.array(z.string()).describe("The sources' level-1 categories"),
  sports: z.array(z.string()).describe("The sources' level-3 categories"),
  platforms: z.array(z.enum(PLATFORMS)).describe("The sources' platforms"),
  created_at: time,
  updated_at: time,
});
export type Package = z.infer<typeof packageSchema>;

export const packageWithFiguresSchema = packageSchema.extend(packageFiguresSchema.shape);
export type PackageWithFigures = z.infer<typeof packageWithFiguresSchema>;

export const listedPackageSchema = packageWithFiguresSchema.extend({
  in_category: packageFiguresSchema
    .omit({ last_run_at: true })
    .extend({ query_count: count, account_count: count })
    .nullable()
    .describe(
      "Of its sources in `category_l1` alone, which add up to the category's figures. Null without that filter",
    ),
});
export type ListedPackage = z.infer<typeof listedPackageSchema>;

export const packageListSchema = pageOf(listedPackageSchema).extend({
  totals: recentFiguresSchema
    .extend({ ingested_count_today: count })
    .optional()
    .describe(
      'With `with_totals`: of all packages, or of `category_l1`, whatever else is filtered, at the same moment as the rows',
    ),
});
export type PackageList = z.infer<typeof packageListSchema>;

export const packageListQuery = pageQuery
  .extend({
    keyword: userText
      .trim()
      .max(200)
      .optional()
      .describe('Part of the name, owner or description, in any case, or the id'),
    status: z.enum(PACKAGE_STATUSES).optional(),
    platform: z.enum(PLATFORMS).optional().describe('Has a source on this platform'),
    category_l1: userText
      .trim()
      .max(400)
      .optional()
      .describe('Has a source in this category, or a deleted one that fetched videos in the last 7 days'),
    from: businessDay.optional().describe('Created on this day or later'),
    to: businessDay.optional().describe('Created on this day or earlier'),
    only_abnormal: z.stringbool().optional().describe('Only those that need attention'),
    with_totals: z.stringbool().optional().describe('Adds `totals`, which the rows add up to'),
    ...yieldFilterSchema.shape,
    sort: z
      .enum(['created', 'attention', ...FIGURE_SORTS])
      .default('created')
      .describe('`attention` puts those that need it first, and goes by `ingested_count_7d` otherwise'),
    order: sortOrder.optional().describe('By default `desc`. Those without a rate or a last run come last in either'),
  })
  .refine(({ from, to }) => !from || !to || from <= to, {
    path: ['from'],
    ...refusedAs('AFTER_THE_END', 'Must not be after `to`'),
  });
export type PackageListQuery = z.infer<typeof packageListQuery>;

const completionTime = z.enum(['at_once', 'after_last_runs']);

export const completionSchema = completionTime
  .nullable()
  .describe('When the change would complete the package, which is then read-only; null if it stays open');
export type Completion = z.infer<typeof completionSchema>;

export const completingPackageSchema = packageSchema
  .pick({ package_id: true, name: true })
  .extend({ completion: completionTime });
export type CompletingPackage = z.infer<typeof completingPackageSchema>;

export const confirmationSchema = z.object({
  confirm: z.literal(true, { error: 'Send "confirm": true to go ahead' }),
});

export const publicationSchema = confirmationSchema.extend({ draft_revision: draftRevision });

export const resumptionSchema = confirmationSchema.extend({
  catch_up: z.boolean().default(false).describe('Run once, now, each source that missed a run during the pause'),
});

export const confirmationQuery = z.object({
  confirm: z.literal('true', { error: 'Add ?confirm=true to go ahead' }),
});
