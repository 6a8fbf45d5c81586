import type { Logger } from 'pino';
import { Gauge, Registry } from 'prom-client';
import { boundedCheck } from '../../infra/http/bounded-check.ts';
import { CHECK_TIMEOUT_MS } from '../../infra/http/probes.ts';

export type Sample = [labels: Record<string, string>, value: number];

/** Gauges by name, each with its help text and its one value or its labelled ones. */
export type Gauges = Record<string, [help: string, values: number | Sample[]]>;

export function registryOf(gauges: Gauges): Registry {
  const registry = new Registry();
  for (const [name, [help, values]] of Object.entries(gauges)) {
    const samples: Sample[] = typeof values === 'number' ? [[{}, values]] : values;
    const gauge = new Gauge({ name, help, labelNames: Object.keys(samples[0]?.[0] ?? {}), registers: [registry] });
    for (const [labels, value] of samples) gauge.set(labels, value);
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
