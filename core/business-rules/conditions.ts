// MOVED
export * from './judge.ts';
