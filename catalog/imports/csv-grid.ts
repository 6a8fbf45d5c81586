// MOVED
export * from './read-grid.ts';
