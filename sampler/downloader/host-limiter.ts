// MOVED
export * from './limits.ts';
