// MOVED
export * from './database.ts';
