// MOVED
export * from './reason-names.ts';
