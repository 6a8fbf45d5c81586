// MOVED
export * from './frequency-events.ts';
