// MOVED
export * from './migrate-directions.ts';
