// MOVED
export * from './embedded.ts';
