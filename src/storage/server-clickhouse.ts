import { ClickHouseLogLevel, createClient, type ClickHouseSettings } from '@clickhouse/client';
import { MINUTE } from '../core/clock.ts';
import { clickHouseOver, RESTRICTED_SETTINGS, SETTINGS, type ClickHouse } from './clickhouse.ts';

/** `url` is `http(s)://user:password@host:port/database`. The database must exist. */
export function openServerClickHouse(url: string): ClickHouse {
  const connect = (clickhouse_settings: ClickHouseSettings, max_open_connections: number) =>
    createClient({
      url,
      clickhouse_settings,
      max_open_connections,
      request_timeout: 5 * MINUTE,
      log: { level: ClickHouseLogLevel.OFF },
    });
  const client = connect(SETTINGS, 10);
  const restricted = connect(RESTRICTED_SETTINGS, 4);
  return clickHouseOver(
    (use) => use(client),
    (use) => use(restricted),
    async () => void (await Promise.all([client.close(), restricted.close()])),
  );
}
