// MOVED
export * from './server.ts';
