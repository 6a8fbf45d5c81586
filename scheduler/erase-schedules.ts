// MOVED
export * from './schedules.ts';
