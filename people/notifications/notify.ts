// MOVED
export * from './inbox.ts';
