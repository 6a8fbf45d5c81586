import { join } from 'node:path';
import { pino } from 'pino';
import { openEmbeddedClickHouse } from '../../infra/clickhouse/embedded.ts';
import { openServerClickHouse } from '../../infra/clickhouse/server.ts';
import { openKafkaLog } from '../../infra/log/kafka/kafka-log.ts';
import { openTableLog } from '../../infra/log/table.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { openPostgres } from '../../infra/postgres/server.ts';
import { alertOfLostReports } from '../../people/notifications/inbox.ts';
import { createClock } from './clock.ts';

export const logger = pino({ level: process.env.TEST_LOG_LEVEL ?? 'silent' });

export const openDatabase = ({ databaseUrl, dataDir }) =>
  databaseUrl ? openPostgres(databaseUrl, logger) : openPGlite(join(dataDir, 'postgres'));

export const openClickHouse = ({ clickhouseUrl, dataDir }) =>
  clickhouseUrl ? openServerClickHouse(clickhouseUrl) : openEmbeddedClickHouse(join(dataDir, 'clickhouse'));

export const openLog = ({ kafkaBrokers, kafkaTopic }, db) =>
  kafkaBrokers
    ? openKafkaLog({ brokers: kafkaBrokers, topic: kafkaTopic }, logger, {
        db,
        clock: createClock(),
        alert: alertOfLostReports,
      })
    : openTableLog(db, createClock(), logger);

export const message = (key, value) => ({ key, value: Buffer.from(value), headers: {} });
export const textsOf = (records) => records.map(({ value }) => Buffer.from(value).toString());

/** Subscribes until the reader is at the log's end, and returns the records of every call that succeeded. */
export async function readToEnd(log, reader, onBatch = async () => {}) {
  const seen = [];
  const subscription = await log.subscribe(reader, async (records) => {
    await onBatch(records);
    seen.push(...records);
  });
  await log.waitForReader(reader, AbortSignal.timeout(60_000)).finally(() => subscription.stop());
  return seen;
}
