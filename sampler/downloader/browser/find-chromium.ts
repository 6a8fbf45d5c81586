// MOVED
export * from '../config.ts';
