// MOVED
export * from './index.ts';
