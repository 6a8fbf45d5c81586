// MOVED
export * from './collections.ts';
