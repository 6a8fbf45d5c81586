import { ClickHouseError, type ClickHouseClient } from '@clickhouse/client';
import type { WithClient } from './clickhouse.ts';
import { StoreDownError, watchForSilence } from '../outage.ts';

const NETWORK_FAILURE = /^(ECONN\w+|EPIPE|ETIMEDOUT|E\w+UNREACH|ENOTFOUND|EAI_AGAIN|ERR_STREAM_PREMATURE_CLOSE)$/;

/** Lends clients that report the loss of the server as a `StoreDownError`. `prober` must be used for nothing else. */
export function watchClickHouse(prober: ClickHouseClient) {
  const isAnswering = async () => (await prober.ping()).success;
  const watch = watchForSilence('clickhouse', isAnswering);

  async function isOutage(error: unknown): Promise<boolean> {
    if (error instanceof ClickHouseError || error instanceof StoreDownError) return false;
    if (error instanceof Error && 'code' in error && NETWORK_FAILURE.test(String(error.code))) return true;
    // A proxy in front of the server tells of its absence in words of its own.
    return !(await watch.guard(isAnswering));
  }

  return {
    lending:
      (client: ClickHouseClient): WithClient =>
      (use) =>
        watch
          .guard(() => use(client))
          .catch(async (error: unknown) => {
            throw (await isOutage(error)) ? new StoreDownError('clickhouse', error) : error;
          }),
    close: () => prober.close().finally(watch.stop),
  };
}
