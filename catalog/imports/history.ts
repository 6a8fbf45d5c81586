// MOVED
export * from './results.ts';
