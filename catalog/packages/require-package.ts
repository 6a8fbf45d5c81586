// MOVED
export * from './read-packages.ts';
