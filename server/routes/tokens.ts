import { z } from 'zod';
import { issueToken, listTokens, revokeToken } from '../../people/tokens.ts';
import { pageOf } from '../../core/contracts/common.ts';
import { issuedTokenSchema, tokenParams, tokenRequest, tokenSchema, tokensQuery } from '../../core/contracts/people.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['People'];

export function tokenRoutes(api: Api, { db, clock }: ApiContext): void {
  api.post(
    '/tokens',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'Create a bearer token', body: tokenRequest, response: { 201: issuedTokenSchema } },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await issueToken(db, clock, actor, body)),
  );

  api.get(
    '/tokens',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'List tokens', querystring: tokensQuery, response: { 200: pageOf(tokenSchema) } },
    },
    ({ query }) => listTokens(db, query),
  );

  api.delete(
    '/tokens/:token_id',
    {
      config: { access: 'administer' },
      schema: { tags, summary: 'Revoke a token', params: tokenParams, response: { 204: z.undefined() } },
    },
    async ({ actor, params }, reply) => {
      await revokeToken(db, clock, actor, params.token_id);
      return reply.status(204).send();
    },
  );
}
