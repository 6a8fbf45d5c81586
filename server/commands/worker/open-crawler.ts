// MOVED
export * from '../start-worker.ts';
