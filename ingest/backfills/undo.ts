// MOVED
export * from './batches.ts';
