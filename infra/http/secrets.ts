// MOVED
export * from './credentials.ts';
