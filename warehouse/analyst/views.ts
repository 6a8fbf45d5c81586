// MOVED
export * from './schema.ts';
