// MOVED
export * from './read-sources.ts';
