import { LRUCache } from 'lru-cache';
import { sumOf } from '../../../core/sum.ts';
import type { LogMessage } from '../log.ts';

const MOST_BYTES = 80 * 1024 * 1024;

/** What this process appended to the table log, by position, so that its readers need not fetch the values back. */
export function createLogTail() {
  const kept = new LRUCache<number, LogMessage & { appendedMs: number }>({ maxSize: MOST_BYTES });
  return {
    keep(firstPosition: number, messages: LogMessage[], appendedAt: Date): void {
      // A value is usually a view of a request's whole body, and keeps that alive.
      const bodies = new Set(messages.map(({ value }) => value.buffer));
      const size = Math.ceil((1 + sumOf([...bodies], (body) => body.byteLength)) / messages.length);
      const appendedMs = appendedAt.getTime();
      messages.forEach((message, index) => kept.set(firstPosition + index, { ...message, appendedMs }, { size }));
    },
    /** After a failover to a replica that lagged, a position can hold another message than the one kept. */
    find(stored: { position: number; key: string; appended_at: string }): Uint8Array | undefined {
      const message = kept.peek(stored.position);
      const isSame = message?.key === stored.key && message.appendedMs === Date.parse(stored.appended_at);
      return isSame ? message.value : undefined;
    },
    forget(positions: number[]): void {
      for (const position of positions) kept.delete(position);
    },
  };
}
