import { ClickHouseLogLevel, createClient, type ClickHouseSettings } from '@clickhouse/client';
import { MINUTE } from '../core/clock.ts';
import { clickHouseOver, RESTRICTED_LIMITS, restrictedSettings, SETTINGS, type ClickHouse } from './clickhouse.ts';

/** `url` is `http(s)://user:password@host:port/database`. The database must exist. */
export function openServerClickHouse(url: string, limits = RESTRICTED_LIMITS): ClickHouse {
  const connect = (clickhouse_settings: ClickHouseSettings, max_open_connections: number) =>
    createClient({
      url,
      clickhouse_settings,
      max_open_connections,
      request_timeout: 5 * MINUTE,
      log: { level: ClickHouseLogLevel.OFF },
    });
  const client = connect(SETTINGS, 10);
  // Otherwise a limit that is met after the first rows would arrive inside a 200.
  const restricted = connect({ wait_end_of_query: 1, ...restrictedSettings(limits) }, 4);
  return clickHouseOver(
    (use) => use(client),
    (use) => use(restricted),
    limits,
    async () => void (await Promise.all([client.close(), restricted.close()])),
  );
}
