// MOVED
export * from './text.ts';
