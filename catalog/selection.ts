// MOVED
export * from './sources/match-sources.ts';
