import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { readWhole, waitForLongChanges } from '../../catalog/changes/long-changes.ts';
import { callers } from '../../infra/postgres/locks.ts';
import type { Api, ApiContext } from './context.ts';

const NEVER_WAITS = 'neverWaitsForLongChanges';

export const exemptFromWaiting = (scope: Api): void => void scope.decorate(NEVER_WAITS, true);

const naming = z.object({ package_id: z.string().min(1) });
const filtering = z.object({ filter: naming });

/**
 * Keeps a long change's half-made state from the routes added after this. A request waits for the changes of the package
 * that it names in its path or as a filter, or for all if it names none. Call it before `shareAnswers`, so that a shared
 * answer has waited too.
 */
export function showOnlyWholeChanges(api: Api, context: ApiContext): void {
  api.addHook('onRoute', function (route) {
    if (this.hasDecorator(NEVER_WAITS)) return;
    const handler = route.handler as (request: FastifyRequest, reply?: FastifyReply) => unknown;
    const onlyReads = route.method === 'GET' || route.config?.sharedBy !== undefined;
    // Only what the route declares has been checked, and narrows its answer.
    const packageOf = ({ params, query, body }: FastifyRequest) =>
      (
        naming.safeParse(params).data ??
        naming.safeParse(route.schema?.querystring && query).data ??
        filtering.safeParse(route.schema?.body && body).data?.filter
      )?.package_id;

    route.handler = async (request, reply?: FastifyReply) => {
      const package_id = packageOf(request);
      // A download has been sent once its handler ends, and cannot be repeated.
      const handle = async () => (reply?.sent ? reply : await handler(request, reply));
      if (onlyReads) return readWhole(context, package_id, handle);
      await waitForLongChanges(context, package_id);
      callers.getStore()?.left.throwIfAborted();
      return handle();
    };
  });
}
