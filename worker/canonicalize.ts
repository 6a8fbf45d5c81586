// MOVED
export * from './run-task.ts';
