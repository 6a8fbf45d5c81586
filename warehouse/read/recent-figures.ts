// MOVED
export * from './lists.ts';
export * from './query.ts';
