// MOVED
export * from '../table.ts';
