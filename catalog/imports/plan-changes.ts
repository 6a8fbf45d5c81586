// MOVED
export * from './parse-rows.ts';
