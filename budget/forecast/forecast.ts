// MOVED
export * from '../forecast.ts';
