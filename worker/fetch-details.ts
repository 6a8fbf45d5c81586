// MOVED
export * from './apply-rules.ts';
