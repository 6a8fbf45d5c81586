// MOVED
export * from './plan.ts';
