// MOVED
export * from './lists.ts';
