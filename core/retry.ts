import { SECOND } from './clock.ts';

/** The pause after this many failures in a row, counted from 1. */
export const doublingPause = (failures: number, firstMs: number, longestMs: number): number =>
  Math.min(firstMs * 2 ** (failures - 1), longestMs);

/** `Retry-After` holds seconds or a date. Null when it is missing or unreadable. */
export function retryAfterMs(headers: Pick<Headers, 'get'>, now: Date): number | null {
  const value = headers.get('retry-after') ?? '';
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND : Date.parse(value) - now.getTime();
  return Number.isNaN(ms) ? null : Math.max(0, ms);
}
