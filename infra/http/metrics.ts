// What `/metrics` has in common in every service.
import type { FastifyContextConfig } from 'fastify';
import type { Logger } from 'pino';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { SECOND } from '../../core/clock.ts';
import { onLoopFailure } from '../background-loop.ts';
import { boundedCheck } from '../outage.ts';
import { manifest } from '../package-files.ts';
import { CHECK_TIMEOUT_MS } from './probes.ts';
import type { Api } from './server.ts';

export type Sample = [labels: Record<string, string>, value: number];

/** Gauges by name, each with its help text and its one value or its labelled ones. A `_total` is a counter. */
export type Gauges = Record<string, [help: string, values: number | Sample[]]>;

function registryOf(gauges: Gauges): Registry {
  const registry = new Registry();
  for (const [name, [help, values]] of Object.entries(gauges)) {
    const samples: Sample[] = typeof values === 'number' ? [[{}, values]] : values;
    const settings = { name, help, labelNames: Object.keys(samples[0]?.[0] ?? {}), registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(settings) : new Gauge(settings);
    // Without labels it would begin at 0, even when its value is not known.
    metric.remove({});
    for (const [labels, value] of samples) metric.inc(labels, value);
  }
  return registry;
}

/** Reads afresh for each scrape. What cannot be read is left out: an old value or a 0 would pass for the truth. */
export function gaugeReader(logger: Logger, read: () => Promise<Gauges>): () => Promise<Registry> {
  const readInTime = boundedCheck(read, CHECK_TIMEOUT_MS);
  return () =>
    readInTime().then(registryOf, (err: unknown) => {
      logger.warn({ err }, 'Some metrics could not be read');
      return new Registry();
    });
}

// Gauges with the name of a counter, each the sum of another metric.
const MISNAMED = ['nodejs_active_handles_total', 'nodejs_active_requests_total', 'nodejs_active_resources_total'];

const processRegistry = new Registry();
const registers = [processRegistry];

new Gauge({ name: 'crawlbook_build_info', help: 'Always 1.', labelNames: ['version'], registers }).set(
  { version: manifest.version },
  1,
);
const loopFailures = new Counter({
  name: 'crawlbook_loop_failures_total',
  help: 'Steps of a background loop that failed, to be tried again.',
  labelNames: ['loop'],
  registers,
});
onLoopFailure((loop) => loopFailures.inc({ loop }));

let isWatchingNode = false;

/** Watching the event loop wakes the process 100 times a second, so it begins only with the first scrape. */
function processMetrics(): Registry {
  if (!isWatchingNode) {
    isWatchingNode = true;
    collectDefaultMetrics({ register: processRegistry });
    for (const name of MISNAMED) processRegistry.removeSingleMetric(name);
  }
  return processRegistry;
}

const BUCKETS_IN_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

/** Counts and times the requests to every route added after this. */
function requestMetrics(app: Api): Registry {
  const registry = new Registry();
  const requests = new Counter({
    name: 'crawlbook_http_requests_total',
    help: 'Requests answered.',
    labelNames: ['method', 'route', 'status'],
    registers: [registry],
  });
  const durations = new Histogram({
    name: 'crawlbook_http_request_duration_seconds',
    help: "From a request's headers to the end of its answer.",
    labelNames: ['method', 'route'],
    buckets: BUCKETS_IN_SECONDS,
    registers: [registry],
  });
  app.addHook('onResponse', ({ method, routeOptions: { url } }, { statusCode, elapsedTime }, done) => {
    // The pattern and never the path, so that no caller can add series. Fastify writes a literal colon twice.
    const labels = url ? { method, route: url.replaceAll('::', ':') } : { method: 'other', route: 'unknown' };
    requests.inc({ ...labels, status: statusCode });
    durations.observe(labels, elapsedTime / SECOND);
    done();
  });
  return registry;
}

/** The checks of `/readyz`, as this process sees them. */
export function storeMetrics(pings: Record<string, () => Promise<unknown>>): () => Promise<Registry> {
  const checks = Object.entries(pings).map(([store, ping]) => {
    const check = boundedCheck(ping, CHECK_TIMEOUT_MS);
    return async (): Promise<Sample> => [
      { store },
      await check().then(
        () => 1,
        () => 0,
      ),
    ];
  });
  return async () =>
    registryOf({
      crawlbook_store_up: [
        '1 if the store passes its readiness check, otherwise 0.',
        await Promise.all(checks.map((check) => check())),
      ],
    });
}

/** Serves what the readers give, with the metrics of the process and of the requests to it. */
export function serveMetrics(app: Api, config: FastifyContextConfig, readers: (() => Promise<Registry>)[]): void {
  const requests = requestMetrics(app);
  app.get('/metrics', { config, schema: { hide: true } }, async (_, reply) => {
    const read = await Promise.all(readers.map((reader) => reader()));
    const registry = Registry.merge([processMetrics(), requests, ...read]);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
