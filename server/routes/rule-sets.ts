import { z } from 'zod';
import { foreseeRuleSetIntake } from '../../budget/rule-preview/rule-set-intake.ts';
import {
  createRuleSet,
  deleteRuleSet,
  discardRuleSetDraft,
  editRuleSet,
} from '../../catalog/rule-sets/edit-rule-set.ts';
import { listRuleSetPackages, publishRuleSet } from '../../catalog/rule-sets/publish-rule-set.ts';
import {
  getRuleSet,
  getRuleSetVersion,
  listRuleSets,
  listRuleSetVersions,
} from '../../catalog/rule-sets/read-rule-sets.ts';
import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import { confirmationQuery } from '../../core/contracts/packages.ts';
import {
  intakeChangesQuery,
  intakeChangesSchema,
  listedRuleSetSchema,
  newRuleSetSchema,
  publishedRuleSetSchema,
  ruleSetChangesSchema,
  ruleSetDiscardSchema,
  ruleSetPackagesSchema,
  ruleSetParams as params,
  ruleSetPublicationSchema,
  ruleSetSchema,
  ruleSetVersionParams,
  ruleSetVersionSchema,
} from '../../core/contracts/rule-sets.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Rule sets'];
const reading = { access: 'read' } as const;
const operating = { access: 'operate' } as const;

export function ruleSetRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/rule-sets',
    {
      config: operating,
      schema: {
        tags,
        summary: 'Create a set of business rules that packages can share',
        body: newRuleSetSchema,
        response: { 201: ruleSetSchema },
      },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await createRuleSet(context, actor, body)),
  );

  api.get(
    '/rule-sets',
    {
      config: reading,
      schema: {
        tags,
        summary: 'List rule sets, newest first',
        querystring: pageQuery,
        response: { 200: pageOf(listedRuleSetSchema) },
      },
    },
    ({ query }) => listRuleSets(context.db, query),
  );

  api.get(
    '/rule-sets/:rule_set_id',
    {
      config: reading,
      schema: { tags, summary: 'Get a rule set with its draft', params, response: { 200: ruleSetSchema } },
    },
    ({ params }) => getRuleSet(context.db, params.rule_set_id),
  );

  api.patch(
    '/rule-sets/:rule_set_id',
    {
      config: operating,
      schema: {
        tags,
        summary: "Edit a rule set's draft",
        description: 'The name and the description change at once. Rules and packages change on publish.',
        params,
        body: ruleSetChangesSchema,
        response: { 200: ruleSetSchema },
      },
    },
    ({ actor, params, body }) => editRuleSet(context, actor, params.rule_set_id, body),
  );

  api.delete(
    '/rule-sets/:rule_set_id',
    {
      config: operating,
      schema: {
        tags,
        summary: 'Delete a rule set that no package uses',
        params,
        querystring: confirmationQuery,
        response: { 204: z.null() },
      },
    },
    async ({ actor, params }, reply) => {
      await deleteRuleSet(context, actor, params.rule_set_id);
      return reply.status(204).send(null);
    },
  );

  api.get(
    '/rule-sets/:rule_set_id/packages',
    {
      config: reading,
      schema: {
        tags,
        summary: "List all of a rule set's packages, with what publishing it would do to each",
        params,
        response: { 200: ruleSetPackagesSchema },
      },
    },
    ({ params }) => listRuleSetPackages(context.db, params.rule_set_id),
  );

  api.get(
    '/rule-sets/:rule_set_id/intake-changes',
    {
      config: reading,
      schema: {
        tags,
        summary: "See what the set's draft would do to each package's intake, and where it would halve it",
        params,
        querystring: intakeChangesQuery,
        response: { 200: intakeChangesSchema },
      },
    },
    ({ params, query }) => foreseeRuleSetIntake(context, params.rule_set_id, query),
  );

  api.post(
    '/rule-sets/:rule_set_id/publish',
    {
      config: operating,
      schema: {
        tags,
        summary: 'Publish a rule set and its packages together',
        description: "All get a new version, or none does. Nothing else in a package's draft is published.",
        params,
        body: ruleSetPublicationSchema,
        response: { 200: publishedRuleSetSchema },
      },
    },
    ({ actor, params, body }) => publishRuleSet(context, actor, params.rule_set_id, body.fingerprint),
  );

  api.post(
    '/rule-sets/:rule_set_id/draft/discard',
    {
      config: operating,
      schema: {
        tags,
        summary: "Discard a rule set's draft",
        params,
        body: ruleSetDiscardSchema,
        response: { 200: ruleSetSchema },
      },
    },
    ({ actor, params, body }) => discardRuleSetDraft(context, actor, params.rule_set_id, body.draft_revision),
  );

  api.get(
    '/rule-sets/:rule_set_id/versions',
    {
      config: reading,
      schema: {
        tags,
        summary: "List a rule set's versions, newest first",
        params,
        querystring: pageQuery,
        response: { 200: pageOf(ruleSetVersionSchema) },
      },
    },
    ({ params, query }) => listRuleSetVersions(context.db, params.rule_set_id, query),
  );

  api.get(
    '/rule-sets/:rule_set_id/versions/:version_number',
    {
      config: reading,
      schema: {
        tags,
        summary: 'Get a version of a rule set',
        params: ruleSetVersionParams,
        response: { 200: ruleSetVersionSchema },
      },
    },
    ({ params }) => getRuleSetVersion(context.db, params),
  );
}
