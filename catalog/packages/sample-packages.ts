// MOVED
export * from './lifecycle.ts';
