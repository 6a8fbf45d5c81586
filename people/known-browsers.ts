// MOVED
export * from './sessions.ts';
