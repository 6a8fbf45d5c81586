// MOVED
export * from './evaluate.ts';
