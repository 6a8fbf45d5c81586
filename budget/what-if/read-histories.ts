// MOVED
export * from './try-thresholds.ts';
