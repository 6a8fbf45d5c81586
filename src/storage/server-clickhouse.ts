import { Agent } from 'node:https';
import type { SecureContextOptions } from 'node:tls';
import { ClickHouseLogLevel, createClient, type ClickHouseSettings } from '@clickhouse/client';
import { MINUTE } from '../core/clock.ts';
import { watchClickHouse } from './clickhouse-outage.ts';
import {
  clickHouseOver,
  RESTRICTED_LIMITS,
  restrictedSettings,
  SETTINGS,
  type ClickHouse,
  type RestrictedLimits,
} from './clickhouse.ts';

/** `url` is `http(s)://user:password@host:port/database`. The database must exist. */
export function openServerClickHouse(
  url: string,
  { limits = RESTRICTED_LIMITS, tls }: { limits?: RestrictedLimits; tls?: SecureContextOptions | undefined } = {},
): ClickHouse {
  const connect = (clickhouse_settings: ClickHouseSettings, max_open_connections: number) =>
    createClient({
      url,
      clickhouse_settings,
      max_open_connections,
      request_timeout: 5 * MINUTE,
      log: { level: ClickHouseLogLevel.OFF },
      // The client's own `tls` option cannot send a certificate together with a password, or without an authority.
      ...(tls && { http_agent: new Agent({ ...tls, keepAlive: true, maxSockets: max_open_connections }) }),
      ...(tls?.cert && signInByCertificate(new URL(url))),
    });
  const client = connect(SETTINGS, 10);
  // Otherwise a limit that is met after the first rows would arrive inside a 200.
  const restricted = connect({ wait_end_of_query: 1, ...restrictedSettings(limits) }, 4);
  const { lending, close } = watchClickHouse(connect({}, 2));
  return clickHouseOver(
    lending(client),
    lending(restricted),
    limits,
    async () => void (await Promise.all([client.close(), restricted.close(), close()])),
  );
}

/** A user without a password is identified by the certificate. ClickHouse refuses both ways at once. */
function signInByCertificate({ username, password }: URL) {
  if (!username || password) return {};
  return {
    set_basic_auth_header: false,
    http_headers: { 'X-ClickHouse-User': decodeURIComponent(username), 'X-ClickHouse-SSL-Certificate-Auth': 'on' },
  };
}
