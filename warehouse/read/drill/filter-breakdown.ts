// MOVED
export * from '../filter-breakdown.ts';
