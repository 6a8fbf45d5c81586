// MOVED
export * from './calibrate.ts';
