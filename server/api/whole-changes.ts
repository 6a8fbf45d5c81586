import type { FastifyReply, FastifyRequest } from 'fastify';
import { readWhole, waitForLongChanges } from '../../catalog/changes/read-whole.ts';
import { callers } from '../../infra/postgres/locks.ts';
import type { Api, ApiContext } from './context.ts';

const NEVER_WAITS = 'neverWaitsForLongChanges';

export const exemptFromWaiting = (scope: Api): void => void scope.decorate(NEVER_WAITS, true);

/**
 * Keeps a long change's half-made state from the routes added after this. A request waits for the changes of the package
 * that it names, or for all if it names none. Call it before `shareAnswers`, so that only whole answers are shared.
 */
export function showOnlyWholeChanges(api: Api, context: ApiContext): void {
  api.addHook('onRoute', function (route) {
    if (this.hasDecorator(NEVER_WAITS)) return;
    const handler = route.handler as (request: FastifyRequest, reply?: FastifyReply) => unknown;
    const onlyReads = route.method === 'GET' || route.config?.sharedBy !== undefined;

    route.handler = async (request, reply?: FastifyReply) => {
      const { package_id } = request.params as { package_id?: string };
      // A download has been sent once its handler ends, and cannot be repeated.
      const handle = async () => (reply?.sent ? reply : await handler(request, reply));
      if (onlyReads) return readWhole(context, package_id, handle);
      await waitForLongChanges(context, package_id);
      callers.getStore()?.left.throwIfAborted();
      return handle();
    };
  });
}
