// MOVED
export * from './background-loop.ts';
