// MOVED
export * from '../figures.ts';
