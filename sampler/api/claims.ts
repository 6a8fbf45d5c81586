import { pageOf } from '../../core/contracts/common.ts';
import {
  claimedSchema,
  claimRequestSchema,
  claimSchema,
  domainRowSchema,
  hintSchema,
  searchQuery,
} from '../contracts/sampler.ts';
import type { Api } from '../../infra/http/api.ts';
import type { SamplerContext } from '../context.ts';
import { acceptHint } from '../corrections.ts';
import { claimDomains, listClaims } from '../tables/claims.ts';
import { inChange } from '../tables/tally.ts';
import { ADMIN, ADMIN_OR_PARTNER } from './access.ts';

const tags = ['Claims'];

export function claimRoutes(app: Api, context: SamplerContext): void {
  const { db, clock } = context;

  app.post(
    '/v1/claims',
    {
      config: ADMIN_OR_PARTNER,
      schema: { tags, summary: 'Claim exported domains', body: claimRequestSchema, response: { 200: claimedSchema } },
    },
    ({ body }) => inChange(db, clock.now(), (change) => claimDomains(change, body)),
  );

  app.post(
    '/v1/hints',
    {
      config: ADMIN_OR_PARTNER,
      schema: {
        tags,
        summary: 'Report the verdict of a claimed domain',
        body: hintSchema,
        response: { 200: domainRowSchema },
      },
    },
    ({ body }) => acceptHint(context, body),
  );

  app.get(
    '/v1/claims',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'List claimed domains',
        querystring: searchQuery,
        response: { 200: pageOf(claimSchema) },
      },
    },
    ({ query }) => listClaims(db, clock.now(), query),
  );
}
