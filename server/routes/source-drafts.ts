import { addSource, copySource } from '../../catalog/drafts/add-source.ts';
import { packageParams } from '../../core/contracts/common.ts';
import { newAccountSchema, newQuerySchema, sourceCopySchema } from '../../core/contracts/source-drafts.ts';
import { accountSchema, querySchema, sourceParams } from '../../core/contracts/sources.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Sources'];

const KINDS = [
  { source_type: 'query', path: 'queries', noun: 'a Query', body: newQuerySchema, source: querySchema },
  { source_type: 'account', path: 'accounts', noun: 'an account', body: newAccountSchema, source: accountSchema },
] as const;

export function sourceDraftRoutes(api: Api, context: ApiContext): void {
  for (const { source_type, path, noun, body, source } of KINDS) {
    api.post(
      `/strategy-packages/:package_id/${path}`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Add ${noun} to a package's draft`,
          params: packageParams,
          body,
          response: { 201: source },
        },
      },
      async ({ actor, params, body }, reply) =>
        reply.status(201).send(await addSource(context, actor, { ...params, source_type }, body)),
    );

    api.post(
      `/${path}/:source_id/copy`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Copy ${noun} into another package's draft`,
          params: sourceParams,
          body: sourceCopySchema,
          response: { 201: source },
        },
      },
      async ({ actor, params, body }, reply) =>
        reply.status(201).send(await copySource(context, actor, { ...params, source_type }, body)),
    );
  }
}
