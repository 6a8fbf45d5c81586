import { z } from 'zod';
import { businessRulesSchema } from '../business-rules/settings.ts';
import { packageRulesSchema } from '../package-rules.ts';
import { PLATFORMS, SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText, packageParams, pageQuery, time } from './common.ts';
import { completionSchema, confirmationSchema, draftRevision } from './packages.ts';
import { sourceFieldsSchema } from './source-drafts.ts';

const usedRuleSetSchema = z.object({
  rule_set_id: z.string(),
  name: z.string().describe('As it was called then'),
  version_number: z.int(),
  own_rules: businessRulesSchema.describe("The package's own business rules, without the set's"),
});
export type UsedRuleSet = z.infer<typeof usedRuleSetSchema>;

/** The part of a package that goes through its draft, sources aside. */
export const packageSettingsSchema = z.object({
  name: z.string(),
  owner: z.string(),
  owner_user_id: z.string().nullable(),
  description: z.string(),
  rules: packageRulesSchema,
  rule_set: usedRuleSetSchema.nullable().describe('The shared rules that went into `rules`, which is always whole'),
  enabled_platforms: z.array(z.enum(PLATFORMS)),
});
export type PackageSettings = z.infer<typeof packageSettingsSchema>;

const versionSchema = packageSettingsSchema.extend({
  package_id: z.string(),
  version_id: z.string(),
  version_number: z.int(),
  rule_version: z.string().describe('The number of the version that last changed the rules'),
  restored_from_version_number: z.int().nullable(),
  created_at: time,
});
export type PackageVersion = z.infer<typeof versionSchema>;

export const publishedVersionSchema = versionSchema.extend({
  query_count: count,
  account_count: count,
  published_at: time,
  published_by: z.string(),
});
export type PublishedVersion = z.infer<typeof publishedVersionSchema>;

export const draftSchema = versionSchema.extend({ draft_revision: z.int() });
export type Draft = z.infer<typeof draftSchema>;

export const publishFailureSchema = z.object({
  code: z.string(),
  reason: z.string(),
  field: z.string().optional(),
  source_count: count.optional(),
  source_ids: z.array(z.string()).optional().describe('The first 100'),
});
export type PublishFailure = z.infer<typeof publishFailureSchema>;

export const SOURCE_CHANGE_KINDS = ['added', 'edited', 'replaced', 'removed'] as const;
export type SourceChangeKind = (typeof SOURCE_CHANGE_KINDS)[number];

export const settingChangeSchema = z.object({ field: z.string(), before: z.unknown(), after: z.unknown() });

export const draftDiffSchema = z.object({
  draft_revision: z.int(),
  from_version_number: z.int().nullable(),
  to_version_number: z.int(),
  settings: z.array(settingChangeSchema),
  sources: z.object({ added: count, edited: count, replaced: count, removed: count }),
  failures: z.array(publishFailureSchema).describe('The checks that publishing would fail; empty when it may go ahead'),
});
export type DraftDiff = z.infer<typeof draftDiffSchema>;

export const draftSourceSchema = z.object({
  source_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  change: z.enum(SOURCE_CHANGE_KINDS).describe('A `replaced` source gives way to a new one that refers to it'),
  before: sourceFieldsSchema.nullable(),
  after: sourceFieldsSchema.nullable(),
  copied_from_source_id: z.string().nullable(),
  replaces_source_id: z.string().nullable(),
});
export type DraftSource = z.infer<typeof draftSourceSchema>;

export const draftSourcesQuery = pageQuery.extend({
  change: z.enum(SOURCE_CHANGE_KINDS).optional(),
  source_type: z.enum(SOURCE_TYPES).optional(),
});
export type DraftSourcesQuery = z.infer<typeof draftSourcesQuery>;

export const versionSourceSchema = sourceFieldsSchema.extend({
  source_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
});
export type VersionSource = z.infer<typeof versionSourceSchema>;

export const versionParams = packageParams.extend({ version_number: z.coerce.number().pipe(z.int32().min(1)) });
export type VersionKey = z.infer<typeof versionParams>;

export const discardSchema = confirmationSchema.extend({ draft_revision: draftRevision });

export const restorationSchema = z.object({
  confirm: z.boolean().optional().describe('Needed when the package has a draft, which is discarded'),
  draft_revision: draftRevision,
});
export type Restoration = z.infer<typeof restorationSchema>;

export const completionQuery = z
  .strictObject({
    delete_source_id: idText.optional().describe('Deleting this source'),
    one_off_source_id: idText.optional().describe('Giving this source the period 0'),
    draft: z.enum(['published', 'discarded']).optional().describe('Publishing or discarding the draft'),
    restore_version: versionParams.shape.version_number
      .optional()
      .describe('Restoring this version, and publishing it'),
  })
  .refine((query) => Object.keys(query).length === 1, { error: 'Name exactly one change' });
export type CompletionQuery = z.infer<typeof completionQuery>;

export const foreseenCompletionSchema = z.object({ completion: completionSchema });
export type ForeseenCompletion = z.infer<typeof foreseenCompletionSchema>;
