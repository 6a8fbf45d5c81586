// MOVED
export * from './api/status.ts';
