import { randomUUID } from 'node:crypto';
import { Agent } from 'node:https';
import { addAbortSignal, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { SecureContextOptions } from 'node:tls';
import {
  ClickHouseError,
  ClickHouseLogLevel,
  createClient,
  type ClickHouseClient,
  type ClickHouseSettings,
} from '@clickhouse/client';
import { MINUTE } from '../../core/clock.ts';
import { StoreDownError, watchForSilence } from '../outage.ts';
import {
  bind,
  clickHouseOver,
  RESTRICTED_LIMITS,
  restrictedSettings,
  SETTINGS,
  STREAM_SETTINGS,
  type ClickHouse,
  type RestrictedLimits,
  type WithClient,
} from './clickhouse.ts';

// On ClickHouse Cloud each statement may reach another replica, which must have all that the last one wrote.
// A single server ignores these.
const READ_AFTER_WRITE: ClickHouseSettings = {
  select_sequential_consistency: '1',
  // 3 waits for every replica that is running.
  alter_sync: '3',
  lightweight_deletes_sync: '3',
};

const settingsOfWrite = (): ClickHouseSettings => ({
  wait_end_of_query: 1,
  // Replicated tables drop an insert that repeats an earlier one, but a retry or a rebuild repeats rows on purpose.
  // The setting that turns this off differs between releases, and a token of its own does it in all of them.
  insert_deduplication_token: randomUUID(),
});

async function insertLines(client: ClickHouseClient, table: string, jsonLines: Buffer): Promise<void> {
  const query = `INSERT INTO ${table} FORMAT JSONEachRow`;
  const { stream } = await client.exec({
    query,
    values: Readable.from(jsonLines),
    clickhouse_settings: settingsOfWrite(),
  });
  await buffer(stream);
}

/** `url` is `http(s)://user:password@host:port/database`. The database must exist. */
export function openServerClickHouse(
  url: string,
  { limits = RESTRICTED_LIMITS, tls }: { limits?: RestrictedLimits; tls?: SecureContextOptions | undefined } = {},
): ClickHouse {
  const connect = (clickhouse_settings: ClickHouseSettings, max_open_connections: number) =>
    createClient({
      url,
      clickhouse_settings: { ...READ_AFTER_WRITE, ...clickhouse_settings },
      // A URL may have 1 MB at most, so a query's long parameters go in the body.
      use_multipart_params_auto: true,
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
  // After the first rows, the server reports a failure by breaking the connection.
  const streaming = connect({ cancel_http_readonly_queries_on_client_close: 1, ...STREAM_SETTINGS }, 10);
  const { lending, close } = watchClickHouse(connect({}, 2));
  const clickhouse = clickHouseOver(
    lending(client),
    (use, clickhouse_settings) =>
      lending(restricted)((client) => use({ exec: (request) => client.exec({ ...request, clickhouse_settings }) })),
    limits,
    async () => void (await Promise.all([client.close(), restricted.close(), streaming.close(), close()])),
    { insertLines, settingsOfWrite },
  );
  return {
    ...clickhouse,
    async *stream(sql, { format, parameters, settings = {}, signal }) {
      const request = {
        ...bind(`${sql}\nFORMAT ${format}`, parameters),
        clickhouse_settings: settings,
        abort_signal: signal,
      };
      const { stream } = await lending(streaming)((client) => client.exec(request));
      let lastPieces: Buffer[] = [];
      try {
        for await (const piece of addAbortSignal(signal, stream) as AsyncIterable<Buffer>) {
          lastPieces = [...lastPieces.slice(-1), piece];
          yield piece;
        }
      } catch (cause) {
        const complaint = LATE_COMPLAINT.exec(String(Buffer.concat(lastPieces)))?.[1];
        throw complaint ? new Error(complaint, { cause }) : cause;
      }
    },
  };
}

/** What a server sends last, before it breaks the connection. */
const LATE_COMPLAINT = /__exception__.*?(Code: \d+\..*\([A-Z_]{6,}\))/s;

/** A user without a password is identified by the certificate. ClickHouse refuses both ways at once. */
function signInByCertificate({ username, password }: URL) {
  if (!username || password) return {};
  return {
    set_basic_auth_header: false,
    http_headers: { 'X-ClickHouse-User': decodeURIComponent(username), 'X-ClickHouse-SSL-Certificate-Auth': 'on' },
  };
}

const NETWORK_FAILURE = /^(ECONN\w+|EPIPE|ETIMEDOUT|E\w+UNREACH|ENOTFOUND|EAI_AGAIN|ERR_STREAM_PREMATURE_CLOSE)$/;

/** Lends clients that report the loss of the server as a `StoreDownError`. `prober` must be used for nothing else. */
function watchClickHouse(prober: ClickHouseClient) {
  const isAnswering = async () => (await prober.ping()).success;
  const watch = watchForSilence('clickhouse', isAnswering);

  async function isOutage(error: unknown): Promise<boolean> {
    if (error instanceof ClickHouseError || error instanceof StoreDownError) return false;
    if (error instanceof Error && 'code' in error && NETWORK_FAILURE.test(String(error.code))) return true;
    // A proxy in front of the server reports an outage with errors of its own, so ask the server.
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
