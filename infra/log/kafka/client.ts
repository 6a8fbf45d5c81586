import { createRequire } from 'node:module';
import { Kafka, logLevel, type KafkaConfig } from 'kafkajs';
import type { Logger } from 'pino';
import { registerCodecs } from './codecs.ts';

const RETRY = { retries: 4, initialRetryTime: 100, maxRetryTime: 2000 };

/** Where the brokers are, and how to reach and sign in to them. */
export interface KafkaConnection extends Pick<KafkaConfig, 'ssl' | 'sasl'> {
  brokers: string[];
}

export function createKafka({ brokers, ssl, sasl }: KafkaConnection, logger: Logger): Kafka {
  registerCodecs();
  return new Kafka({
    brokers,
    ...(ssl && { ssl }),
    ...(sasl && { sasl }),
    clientId: 'crawlbook',
    connectionTimeout: 5000,
    retry: RETRY,
    logLevel: logLevel.WARN,
    // kafkajs calls routine retries errors. What it gives up on is thrown, and reported by whoever catches it.
    logCreator:
      () =>
      ({ namespace, log: { message, timestamp, ...details } }) =>
        logger.warn({ kafka: namespace, ...details }, message),
  });
}

/** The broker's name for a failure, such as `MESSAGE_TOO_LARGE`, however deep kafkajs has wrapped it. */
export function protocolErrorOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'type' in error && typeof error.type === 'string' ? error.type : protocolErrorOf(error.cause);
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

// kafkajs 2.2.4 polls each connection's queue every millisecond, for ever, even when it is empty.
const { prototype: queue } = createRequire(import.meta.url)('kafkajs/src/network/requestQueue') as {
  prototype: RequestQueue;
};
const scheduleCheck = queue.scheduleCheckPendingRequests;
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};
