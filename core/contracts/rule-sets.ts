import { z } from 'zod';
import { businessRuleChangesSchema, businessRulesSchema } from '../business-rules/settings.ts';
import { BUSINESS_RULE_IDS } from '../business-rules/vocabulary.ts';
import { PACKAGE_STATUSES } from '../vocabulary.ts';
import { count, fingerprint, idText, pageOf, pageQuery, requiredText, time, userText } from './common.ts';
import { confirmationSchema } from './packages.ts';
import { intakeChangeSchema } from './rule-preview.ts';

const MAX_NAMED_PACKAGES = 1000;
const MAX_ESTIMATES = 20;

export const ruleSetParams = z.object({ rule_set_id: idText });

const name = requiredText(200);
const description = userText.trim().max(2000);
const businessRules = businessRuleChangesSchema.describe('Rules and settings that are left out keep their values');
const packageIds = z.array(idText).max(MAX_NAMED_PACKAGES);
const draftRevision = z
  .int32()
  .min(1)
  .optional()
  .describe("The set's `draft_revision` as you last read it. If the draft has changed since, the answer is 409");

export const newRuleSetSchema = z.strictObject({
  name,
  description: description.default(''),
  business_rules: businessRules.optional(),
});
export type NewRuleSet = z.infer<typeof newRuleSetSchema>;

export const ruleSetChangesSchema = z
  .strictObject({
    name,
    description,
    business_rules: businessRules,
    add_package_ids: packageIds.describe('These use the set once it is published, in place of any other'),
    remove_package_ids: packageIds.describe('These leave it once it is published, and keep its rules as their own'),
    draft_revision: draftRevision,
  })
  .partial();
export type RuleSetChanges = z.infer<typeof ruleSetChangesSchema>;

export const ruleSetDiscardSchema = confirmationSchema.extend({ draft_revision: draftRevision });
export const ruleSetPublicationSchema = confirmationSchema.extend({ fingerprint });

export const listedRuleSetSchema = z.object({
  rule_set_id: z.string(),
  name: z.string(),
  description: z.string(),
  version_number: z.int().describe('The published version'),
  business_rules: businessRulesSchema.describe('As published'),
  package_count: count.describe('Packages whose published version or draft uses it'),
  has_draft: z.boolean(),
  draft_revision: z.int(),
  created_at: time,
  updated_at: time,
});
export type ListedRuleSet = z.infer<typeof listedRuleSetSchema>;

export const ruleSetSchema = listedRuleSetSchema.extend({
  draft_rules: businessRulesSchema.nullable().describe('Null while the draft changes no rule'),
  added_package_ids: z.array(z.string()),
  removed_package_ids: z.array(z.string()),
});
export type RuleSet = z.infer<typeof ruleSetSchema>;

export const ruleSetVersionParams = ruleSetParams.extend({ version_number: z.coerce.number().pipe(z.int32().min(1)) });

export const ruleSetVersionSchema = z.object({
  rule_set_id: z.string(),
  version_number: z.int(),
  business_rules: businessRulesSchema,
  published_at: time,
  published_by: z.string(),
});
export type RuleSetVersion = z.infer<typeof ruleSetVersionSchema>;

const ruleIds = z.array(z.enum(BUSINESS_RULE_IDS));

const ruleSetPackageSchema = z.object({
  package_id: z.string(),
  name: z.string(),
  status: z.enum(PACKAGE_STATUSES),
  is_sample: z.boolean(),
  has_draft: z.boolean(),
  rule_set_version: z.int().nullable().describe("The set's version in the package's published one, if it is in it"),
  change: z.enum(['added', 'updated', 'removed']).nullable().describe('What publishing the set does to the package'),
  other_rule_set: z
    .string()
    .nullable()
    .describe('The name of the set that an added package, or its draft, leaves for this one'),
  is_published: z.boolean().describe('Whether that publishes a version of the package, or changes only its draft'),
  changed_rule_ids: ruleIds.describe('The rules of that version that differ from those in force'),
  replaced_rule_ids: ruleIds.describe("The set's rules in whose place the package has its own"),
  unfit_rule_ids: ruleIds.describe("Rules that, with the package's own words, exceed a limit. They block the publish"),
});
export type RuleSetPackage = z.infer<typeof ruleSetPackageSchema>;

export const ruleSetPackagesSchema = z.object({
  draft_revision: z.int(),
  fingerprint: z.string().describe("Stands for the set's draft and for the version in force of each package"),
  items: z.array(ruleSetPackageSchema),
});
export type RuleSetPackages = z.infer<typeof ruleSetPackagesSchema>;

export const intakeChangesQuery = pageQuery.extend({
  page_size: z.coerce.number().int().min(1).max(MAX_ESTIMATES).default(10),
});
const packageIntakeChangeSchema = intakeChangeSchema.extend({ package_id: z.string() });
export type PackageIntakeChange = z.infer<typeof packageIntakeChangeSchema>;
export const intakeChangesSchema = pageOf(packageIntakeChangeSchema);

export const publishedRuleSetSchema = ruleSetSchema.extend({
  published_count: count.describe('Packages that got a new version'),
});
export type PublishedRuleSet = z.infer<typeof publishedRuleSetSchema>;
