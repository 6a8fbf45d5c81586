// MOVED
export * from '../backlog.ts';
