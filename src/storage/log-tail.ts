import { LRUCache } from 'lru-cache';
import { sumOf } from '../core/sum.ts';

const MOST_BYTES = 80 * 1024 * 1024;

/** The values that this process appended to the table log, by position, so that its readers need not fetch them back. */
export function createLogTail() {
  const values = new LRUCache<number, Uint8Array>({ maxSize: MOST_BYTES });
  return {
    keep(firstPosition: number, appended: Uint8Array[]): void {
      // A value is usually a view of a request's whole body, and keeps that alive.
      const bodies = new Set(appended.map((value) => value.buffer));
      const size = Math.ceil((1 + sumOf([...bodies], (body) => body.byteLength)) / appended.length);
      appended.forEach((value, index) => values.set(firstPosition + index, value, { size }));
    },
    valueAt: (position: number) => values.peek(position),
    forget(positions: number[]): void {
      for (const position of positions) values.delete(position);
    },
  };
}
