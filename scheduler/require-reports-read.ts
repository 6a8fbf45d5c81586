// MOVED
export * from './lease-expiry.ts';
