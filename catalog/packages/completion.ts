// MOVED
export * from './package-status.ts';
