// MOVED
export * from './rebuild.ts';
