// MOVED
export * from './stored-source.ts';
