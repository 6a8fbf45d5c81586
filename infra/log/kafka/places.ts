// MOVED
export * from './offsets.ts';
