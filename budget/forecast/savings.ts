// MOVED
export * from '../savings.ts';
