// MOVED
export * from './run-program.ts';
