// MOVED
export * from './calendar.ts';
