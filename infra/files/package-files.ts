// MOVED
export * from '../package-files.ts';
