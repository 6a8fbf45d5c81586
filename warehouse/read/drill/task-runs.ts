// MOVED
export * from '../runs.ts';
