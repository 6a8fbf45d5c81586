// MOVED
export * from './supply.ts';
