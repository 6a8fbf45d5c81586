// MOVED
export * from './leases.ts';
