import type { RouteHandlerMethod } from 'fastify';
import { readWhole, waitForLongChanges } from '../../catalog/changes/read-whole.ts';
import { callers } from '../../infra/postgres/locks.ts';
import type { Api, ApiContext } from './context.ts';

/** Keeps a long change's half-made state from the routes that are added to `scope` from here on. */
export function showOnlyWholeChanges(scope: Api, context: ApiContext): void {
  scope.addHook('onRoute', (route) => {
    const { handler } = route;
    route.handler = async function (request, reply) {
      const { package_id } = request.params as { package_id?: string };
      // A download is under way once its handler ends, and cannot be repeated.
      const handle = async (): Promise<unknown> => (reply.sent ? reply : handler.call(this, request, reply));
      if (request.method === 'GET') return readWhole(context, package_id, handle);
      await waitForLongChanges(context, package_id);
      callers.getStore()?.left.throwIfAborted();
      return handle();
    } satisfies RouteHandlerMethod;
  });
}
