import type { FastifyReply, FastifyRequest } from 'fastify';
import { readWhole, waitForLongChanges } from '../../catalog/changes/long-changes.ts';
import { callers } from '../../infra/postgres/locks.ts';
import type { Api, ApiContext } from './context.ts';

const NEVER_WAITS = 'neverWaitsForLongChanges';

export const exemptFromWaiting = (scope: Api): void => void scope.decorate(NEVER_WAITS, true);

/** Some routes take a list of ids under this name, which names no one package. */
type Naming = { package_id?: unknown } | null | undefined;
type Input = { params: Naming; query: Naming; body: { filter?: Naming } | null | undefined };

const idIn = (input: Naming): string | undefined =>
  typeof input?.package_id === 'string' && input.package_id !== '' ? input.package_id : undefined;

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
    const packageOf = ({ params, query, body }: Input) =>
      idIn(params) ?? idIn(route.schema?.querystring ? query : null) ?? idIn(route.schema?.body ? body?.filter : null);

    route.handler = async (request, reply?: FastifyReply) => {
      const package_id = packageOf(request as Input);
      // A download has been sent once its handler ends, and cannot be repeated.
      const handle = async () => (reply?.sent ? reply : await handler(request, reply));
      if (onlyReads) return readWhole(context, package_id, handle);
      await waitForLongChanges(context, package_id);
      callers.getStore()?.left.throwIfAborted();
      return handle();
    };
  });
}
