// MOVED
export * from './query.ts';
