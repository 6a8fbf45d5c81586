// MOVED
export * from '../source-controls.ts';
