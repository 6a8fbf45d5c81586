// MOVED
export * from '../run-sets.ts';
