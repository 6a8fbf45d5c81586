// MOVED
export * from './locks.ts';
