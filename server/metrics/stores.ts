import type { Registry } from 'prom-client';
import { boundedCheck } from '../../infra/http/bounded-check.ts';
import { CHECK_TIMEOUT_MS } from '../../infra/http/probes.ts';
import type { ApiContext } from '../api/context.ts';
import { pingsOf } from '../api/health.ts';
import { gaugeReader, registryOf, type Gauges, type Sample } from './gauges.ts';

/** The checks of `/readyz`, as this process sees them. */
export function storeMetrics(context: ApiContext): () => Promise<Registry> {
  const checks = Object.entries<() => Promise<unknown>>(pingsOf(context)).map(([store, ping]) => {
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

/** Only a process with an embedded store has a disk to fill. */
export const diskMetrics = ({ disk, logger }: ApiContext): (() => Promise<Registry>) =>
  gaugeReader(logger, async (): Promise<Gauges> =>
    disk ? { crawlbook_disk_free_bytes: ["Free space on the data folder's disk.", await disk.freeBytes()] } : {},
  );
