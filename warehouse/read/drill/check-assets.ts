// MOVED
export * from '../trace.ts';
