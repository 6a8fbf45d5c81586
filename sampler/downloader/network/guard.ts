// MOVED
export * from './dialer.ts';
