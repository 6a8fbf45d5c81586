import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import type { EachBatchHandler, Kafka, KafkaMessage } from 'kafkajs';
import type { Logger } from 'pino';
import { startLoop } from './background-loop.ts';
import { batchesOf } from './kafka-batches.ts';
import type { LogRecord, Subscription } from './log.ts';
import { createNamedMutex } from './named-mutex.ts';

const HANDLER_LIMITS = { items: 5000, bytes: 16 * 1024 * 1024 };
// How long a killed process keeps its partitions from its successor.
const SESSION_TIMEOUT_MS = 9000;
const HEARTBEAT_MS = 1000;
// A fetch returns as soon as there is a message, so this only bounds how long stopping takes.
const FETCH_WAIT_MS = 250;
const PARTITIONS_AT_ONCE = 32;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;

interface Reading {
  topic: string;
  groupId: string;
  handle: (records: LogRecord[]) => Promise<void>;
  logger: Logger;
}

/** Reads the topic as a member of the group, with a new consumer whenever one crashes. */
export function startKafkaReader(kafka: Kafka, reading: Reading): Subscription {
  const { topic, groupId, logger } = reading;
  return startLoop({ name: `${groupId} reader`, idleMs: 0, logger }, async (stopping) => {
    const consumer = kafka.consumer({
      groupId,
      sessionTimeout: SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_MS,
      maxWaitTimeInMs: FETCH_WAIT_MS,
      allowAutoTopicCreation: false,
      // kafkajs restarts after only some crashes, so all are left to the loop.
      retry: { retries: 5, restartOnFailure: async () => false },
    });
    let onStop = () => {};
    const ended = new Promise<Error | undefined>((resolve) => {
      onStop = () => resolve(undefined);
      consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error));
    });
    stopping.addEventListener('abort', onStop);
    try {
      await consumer.connect();
      await consumer.subscribe({ topics: [topic], fromBeginning: true });
      await consumer.run({
        eachBatch: batchHandlerOf(reading, stopping),
        eachBatchAutoResolve: false,
        // Without a threshold, a batch of nothing but transaction markers is passed but never committed.
        autoCommitThreshold: 1,
        partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
      });
      const crash = await ended;
      if (crash) throw crash;
      return false;
    } finally {
      stopping.removeEventListener('abort', onStop);
      await consumer.disconnect();
    }
  });
}

// kafkajs hands over each partition's share of a fetch separately. They are gathered into few, large handler calls.
function batchHandlerOf({ groupId, handle, logger }: Reading, stopping: AbortSignal): EachBatchHandler {
  const oneAtATime = createNamedMutex();
  let gathering: { shares: KafkaMessage[][]; wasHandled: Promise<boolean> } | undefined;
  let failures = 0;

  async function deliver(shares: KafkaMessage[][], heartbeat: () => Promise<void>): Promise<boolean> {
    // A refused heartbeat means a rebalance, which kafkajs finds by itself after the batch.
    const heartbeats = setInterval(() => void heartbeat().catch(() => undefined), HEARTBEAT_MS);
    try {
      await yieldToEventLoop();
      gathering = undefined;
      for (const records of batchesOf(shares.flat().map(toRecord), ({ value }) => value.length, HANDLER_LIMITS)) {
        if (stopping.aborted) return false;
        await handle(records);
      }
      failures = 0;
      return true;
    } catch (err) {
      logger.error({ err, loop: `${groupId} reader` }, 'A batch of the log failed and will be retried');
      const pauseMs = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
      await sleep(pauseMs, undefined, { signal: stopping }).catch(() => undefined);
      return false;
    } finally {
      clearInterval(heartbeats);
    }
  }

  return async ({ batch, heartbeat, resolveOffset }) => {
    if (!gathering) {
      const shares: KafkaMessage[][] = [];
      gathering = { shares, wasHandled: oneAtATime(groupId, () => deliver(shares, heartbeat)) };
    }
    gathering.shares.push(batch.messages);
    // What is left unresolved is not committed, and the next fetch brings it again.
    if (await gathering.wasHandled) resolveOffset(batch.lastOffset());
  };
}

// Any producer may write to the topic, so nothing about a message is taken for granted.
export function toRecord({ key, value, headers = {}, timestamp }: KafkaMessage): LogRecord {
  const sentAt = new Date(Number(timestamp));
  return {
    key: key?.toString() ?? '',
    value: value ?? Buffer.alloc(0),
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, values]) => [name, [values].flat().at(-1)?.toString() ?? '']),
    ),
    timestamp: Number.isNaN(sentAt.getTime()) ? new Date(0) : sentAt,
  };
}
