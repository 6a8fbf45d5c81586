// MOVED
export * from './work.ts';
