// MOVED
export * from './lease-loop.ts';
