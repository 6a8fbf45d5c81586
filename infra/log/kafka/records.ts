import type { KafkaMessage } from 'kafkajs';
import type { LogRecord } from '../log.ts';

const END_OF_YEAR_9999 = Date.UTC(9999, 11, 31);

// Any producer may write to the topic, so nothing about a message is taken for granted.
export function toRecord(message: KafkaMessage): LogRecord {
  const { key, value, headers = {} } = message;
  return {
    key: key?.toString() ?? '',
    value: value ?? Buffer.alloc(0),
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, values]) => [name, [values].flat().at(-1)?.toString() ?? '']),
    ),
    timestamp: sentAtOf(message),
  };
}

export function sentAtOf({ timestamp }: KafkaMessage): Date {
  const time = Number(timestamp);
  return new Date(time >= 0 && time < END_OF_YEAR_9999 ? time : 0);
}
