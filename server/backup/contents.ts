// MOVED
export * from './format.ts';
