import { readOverlap } from '../../budget/overlap/read-overlap.ts';
import { applySuggestions } from '../../budget/suggestions/apply-suggestions.ts';
import { listSuggestions } from '../../budget/suggestions/list-suggestions.ts';
import { packageParams } from '../../core/contracts/common.ts';
import { overlapQuery, overlapSchema } from '../../core/contracts/overlap.ts';
import {
  appliedSuggestionsSchema,
  applySuggestionsSchema,
  suggestionsQuery,
  suggestionsSchema,
} from '../../core/contracts/suggestions.ts';
import type { Api, ApiContext } from '../api/context.ts';

const common = { tags: ['Budget'], params: packageParams };

export function overlapRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/overlap',
    {
      config: { access: 'read' },
      schema: {
        ...common,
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
      config: { access: 'read' },
      schema: {
        ...common,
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
        ...common,
        summary: 'Apply one suggestion or many',
        description: 'Each is checked again. If one no longer holds, the answer is 409 and none is applied.',
        body: applySuggestionsSchema,
        response: { 200: appliedSuggestionsSchema },
      },
    },
    ({ actor, params, body }) => applySuggestions(context, actor, params.package_id, body),
  );
}
