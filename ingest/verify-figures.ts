// MOVED
export * from './synchronize.ts';
