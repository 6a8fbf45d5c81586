// MOVED
export * from './revert.ts';
