// MOVED
export * from './outbox.ts';
