// MOVED
export * from '../read-records.ts';
