import { Registry } from 'prom-client';
import type { Api, ApiContext } from '../api/context.ts';
import { processMetrics } from './process.ts';
import { reportMetrics, requestMetrics } from './requests.ts';
import { installationMetrics } from './installation.ts';
import { diskMetrics, storeMetrics } from './stores.ts';

/** Serves `/metrics`. What is the same in every process, such as the backlog, is read only with the role api. */
export function metricsRoute(app: Api, context: ApiContext, { hasApi }: { hasApi: boolean }): void {
  const counted = [requestMetrics(app), ...(hasApi ? [reportMetrics(app)] : [])];
  const readers = [storeMetrics(context), diskMetrics(context), ...(hasApi ? installationMetrics(context) : [])];

  app.get('/metrics', { config: { access: 'read', isForOutages: true }, schema: { hide: true } }, async (_, reply) => {
    const read = await Promise.all(readers.map((reader) => reader()));
    const registry = Registry.merge([processMetrics(), ...counted, ...read]);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
