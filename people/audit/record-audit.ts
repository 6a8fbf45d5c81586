// MOVED
export * from '../audit.ts';
