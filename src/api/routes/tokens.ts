import { issueToken } from '../../catalog/people/tokens.ts';
import { issuedTokenSchema, tokenRequest } from '../../core/contracts/people.ts';
import type { Api, ApiContext } from '../context.ts';

export function tokenRoutes(api: Api, { db, clock }: ApiContext): void {
  api.post(
    '/tokens',
    {
      config: { access: 'administer' },
      schema: {
        tags: ['Sign-in'],
        summary: 'Create a bearer token',
        body: tokenRequest,
        response: { 201: issuedTokenSchema },
      },
    },
    async ({ actor, body }, reply) => reply.status(201).send(await issueToken(db, clock, actor, body)),
  );
}
