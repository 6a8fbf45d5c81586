// MOVED
export * from '../overview.ts';
