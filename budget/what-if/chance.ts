// MOVED
export * from './model.ts';
