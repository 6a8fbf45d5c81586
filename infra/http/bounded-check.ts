// MOVED
export * from '../outage.ts';
