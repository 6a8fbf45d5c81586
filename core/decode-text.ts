// MOVED
export * from './text-files.ts';
