import { forecastAll, forecastPackage } from '../../budget/forecast.ts';
import { readOverlap } from '../../budget/overlap/read-overlap.ts';
import { foreseeIntakeChange } from '../../budget/rule-preview/intake-change.ts';
import { previewRules } from '../../budget/rule-preview/preview-rules.ts';
import { previewRuleSlowing, takeBackRuleSlowing } from '../../budget/rule-preview/rule-slowing.ts';
import { readSavings } from '../../budget/savings.ts';
import { applySuggestions, listSuggestions } from '../../budget/suggestions/suggestions.ts';
import { tryThresholds } from '../../budget/what-if/try-thresholds.ts';
import { packageParams } from '../../core/contracts/common.ts';
import { forecastSchema, packageForecastSchema, savingsQuery, savingsSchema } from '../../core/contracts/forecast.ts';
import { ruleSlowingQuery, ruleSlowingSchema, takeBackRequestSchema } from '../../core/contracts/frequency-events.ts';
import { overlapQuery, overlapSchema } from '../../core/contracts/overlap.ts';
import { intakeChangeSchema, rulePreviewRequest, rulePreviewSchema } from '../../core/contracts/rule-preview.ts';
import {
  appliedSuggestionsSchema,
  applySuggestionsSchema,
  suggestionsQuery,
  suggestionsSchema,
} from '../../core/contracts/suggestions.ts';
import { whatIfQuery, whatIfSchema } from '../../core/contracts/what-if.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Budget'];
const config = { access: 'read' } as const;

export function budgetRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/overlap',
    {
      config,
      schema: {
        tags,
        params: packageParams,
        summary: 'The videos that each source wrote, and how many of them no other source did',
        querystring: overlapQuery,
        response: { 200: overlapSchema },
      },
    },
    ({ params, query }) => readOverlap(context, params.package_id, query),
  );

  api.get(
    '/strategy-packages/:package_id/suggestions',
    {
      config,
      schema: {
        tags,
        params: packageParams,
        summary: 'Sources that cost runs and add nothing, and sources that probably miss videos',
        querystring: suggestionsQuery,
        response: { 200: suggestionsSchema },
      },
    },
    ({ params, query }) => listSuggestions(context, params.package_id, query),
  );

  api.post(
    '/strategy-packages/:package_id/suggestions::apply',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        params: packageParams,
        summary: 'Apply one suggestion or many',
        description: 'Each is checked again. If one no longer holds, the answer is 409 and none is applied.',
        body: applySuggestionsSchema,
        response: { 200: appliedSuggestionsSchema },
      },
    },
    ({ actor, params, body }) => applySuggestions(context, actor, params.package_id, body),
  );

  api.get(
    '/platforms/forecast',
    {
      config,
      schema: {
        tags,
        summary: 'The tasks due on each of the next 30 days, against the budgets',
        description: 'Sample packages are left out.',
        response: { 200: forecastSchema },
      },
    },
    () => forecastAll(context),
  );

  api.get(
    '/strategy-packages/:package_id/forecast',
    {
      config,
      schema: {
        tags,
        summary: "A package's tasks on each of the next 30 days, and what publishing its draft would change",
        params: packageParams,
        response: { 200: packageForecastSchema },
      },
    },
    ({ params }) => forecastPackage(context, params.package_id),
  );

  api.get(
    '/strategy-packages/:package_id/savings',
    {
      config,
      schema: {
        tags,
        summary: 'The tasks that a package used on past days, against crawling daily',
        description: 'The difference is measured. How much of it the ladder caused is an estimate.',
        params: packageParams,
        querystring: savingsQuery,
        response: { 200: savingsSchema },
      },
    },
    ({ params, query }) => readSavings(context, params.package_id, query),
  );

  api.get(
    '/strategy-packages/:package_id/what-if',
    {
      config,
      schema: {
        tags,
        summary: "A package's recorded runs, replayed under other yield thresholds",
        params: packageParams,
        querystring: whatIfQuery,
        response: { 200: whatIfSchema },
      },
    },
    ({ params, query }) => tryThresholds(context, params.package_id, query),
  );

  api.post(
    '/strategy-packages/:package_id/rules::preview',
    {
      config,
      schema: {
        tags,
        params: packageParams,
        summary: "A package's recorded videos, judged under other business rules",
        description:
          'Nothing is saved. The range is 30 days by default. Of very many videos, `sampled_count` are judged.',
        body: rulePreviewRequest,
        response: { 200: rulePreviewSchema },
      },
    },
    ({ params, body }) => previewRules(context, params.package_id, body),
  );

  api.get(
    '/strategy-packages/:package_id/intake-change',
    {
      config,
      schema: {
        tags,
        params: packageParams,
        summary: "See whether the draft's business rules would halve the intake",
        description: 'Ask this before publishing. It answers within 5 seconds, also when the warehouse is down.',
        response: { 200: intakeChangeSchema },
      },
    },
    ({ params }) => foreseeIntakeChange(context, params.package_id),
  );

  api.get(
    '/strategy-packages/:package_id/slowing',
    {
      config,
      schema: {
        tags,
        params: packageParams,
        summary: 'See which sources were slowed by a business rule that has since been loosened or removed',
        querystring: ruleSlowingQuery,
        response: { 200: ruleSlowingSchema },
      },
    },
    ({ params, query }) => previewRuleSlowing(context, params.package_id, query.rules),
  );

  api.post(
    '/strategy-packages/:package_id/slowing::take-back',
    {
      config: { access: 'intervene' },
      schema: {
        tags,
        params: packageParams,
        summary: 'Take back the slowing that a loosened or removed business rule caused',
        description: 'A later change by hand stays, and so does a locked period.',
        body: takeBackRequestSchema,
        response: { 200: ruleSlowingSchema },
      },
    },
    ({ actor, params, body }) => takeBackRuleSlowing(context, actor, params.package_id, body.fingerprint),
  );
}
