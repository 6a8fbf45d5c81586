// MOVED
export * from '../disk.ts';
