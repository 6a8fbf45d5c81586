// MOVED
export * from '../send-backfill.ts';
