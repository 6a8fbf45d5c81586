import type { FastifyRequest } from 'fastify';
import { Counter, Histogram, Registry } from 'prom-client';
import { SECOND } from '../../core/clock.ts';
import type { Api } from '../api/context.ts';

const BUCKETS_IN_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];
const ORIGIN_BY_ROUTE = new Map([
  ['/api/v1/worker/reports', 'live'],
  ['/api/v1/backfills', 'backfill'],
]);
const USUAL_REFUSALS = [400, 401, 403, 413, 415, 429, 500, 503];

/** Counts and times the requests to every route added after this. */
export function requestMetrics(app: Api): Registry {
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

/** Counts from the answers of the routes that take reports. */
export function reportMetrics(app: Api): Registry {
  const registry = new Registry();
  const accepted = new Counter({
    name: 'crawlbook_reports_accepted_total',
    help: 'Run reports acknowledged over HTTP.',
    labelNames: ['origin'],
    registers: [registry],
  });
  const refused = new Counter({
    name: 'crawlbook_report_requests_refused_total',
    help: 'Requests with run reports that were not acknowledged.',
    labelNames: ['origin', 'status'],
    registers: [registry],
  });
  // Prometheus sees no increase in a series that begins at 1.
  for (const origin of ORIGIN_BY_ROUTE.values()) {
    accepted.inc({ origin }, 0);
    for (const status of USUAL_REFUSALS) refused.inc({ origin, status }, 0);
  }
  app.addHook('onSend', (request, { statusCode: status }, payload, done) => {
    const origin = originOf(request);
    if (origin && status === 202)
      accepted.inc({ origin }, (JSON.parse(String(payload)) as { accepted: number }).accepted);
    else if (origin && status >= 400) refused.inc({ origin, status });
    done();
  });
  return registry;
}

const originOf = ({ method, routeOptions }: FastifyRequest) =>
  method === 'POST' ? ORIGIN_BY_ROUTE.get(routeOptions.url ?? '') : undefined;
