// MOVED
export * from './state.ts';
