// MOVED
export * from './vocabulary.ts';
