import { z } from 'zod';
import { deliveryOf, toHeaders } from '../../core/report/delivery.ts';
import { batchesOf } from '../../infra/batches.ts';
import { LOG_READERS, type Log, type LogMessage, type LogRecord } from '../../infra/log/log.ts';
import { BLOCK_BYTES, bodyOf, linesOf, type Block, type WriteBlock } from './format.ts';

const messageSchema = z.object({
  key: z.string(),
  headers: z.record(z.string(), z.string()),
  value: z.string().transform((text) => Buffer.from(text, 'base64')),
});

/** Another log gives a message a new timestamp, so the time of receipt goes into its headers. */
const forAnotherLog = (record: LogRecord): LogMessage => ({
  key: record.key,
  value: record.value,
  headers: toHeaders(deliveryOf(record)),
});

export async function dumpMessages(records: LogRecord[], write: WriteBlock): Promise<void> {
  for (const batch of batchesOf(records, ({ value }) => value.length, { size: BLOCK_BYTES })) {
    const lines = batch
      .map(forAnotherLog)
      .map(({ value, ...rest }) => JSON.stringify({ ...rest, value: Buffer.from(value).toString('base64') }));
    await write({ kind: 'messages', count: lines.length, body: bodyOf(lines) });
  }
}

export const messagesOf = (block: Block<'messages'>): LogMessage[] =>
  linesOf(block).map((line) => messageSchema.parse(JSON.parse(line)));

/** Empties one log into another. A message that only one reader had handled is delivered to both again. */
export async function moveMessages(from: Log, to: Log): Promise<void> {
  const lags = await Promise.all(LOG_READERS.map((reader) => from.lag(reader)));
  const furthestBehind = LOG_READERS[lags.indexOf(Math.max(...lags))];
  for (const reader of LOG_READERS) {
    const failed = new AbortController();
    const subscription = await from.subscribe(reader, async (records) => {
      if (reader !== furthestBehind) return;
      await to.append(records.map(forAnotherLog)).catch((error: unknown) => {
        failed.abort(error);
        throw error;
      });
    });
    try {
      await from.waitForReader(reader, failed.signal);
    } finally {
      await subscription.stop();
      failed.signal.throwIfAborted();
    }
  }
}
