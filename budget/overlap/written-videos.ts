// MOVED
export * from './writes.ts';
