// MOVED
export * from './suggestions.ts';
