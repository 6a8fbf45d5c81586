// MOVED
export * from './verdicts.ts';
