import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import { onLoopFailure } from '../../infra/loop-failures.ts';
import { manifest } from '../../infra/files/package-files.ts';

// Gauges with the name of a counter, each the sum of another metric.
const MISNAMED = ['nodejs_active_handles_total', 'nodejs_active_requests_total', 'nodejs_active_resources_total'];

const registry = new Registry();
const registers = [registry];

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
export function processMetrics(): Registry {
  if (!isWatchingNode) {
    isWatchingNode = true;
    collectDefaultMetrics({ register: registry });
    for (const name of MISNAMED) registry.removeSingleMetric(name);
  }
  return registry;
}
