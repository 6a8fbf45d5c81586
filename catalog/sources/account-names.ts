// MOVED
export * from './write-sources.ts';
