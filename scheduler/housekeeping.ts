// MOVED
export * from './start-scheduler.ts';
