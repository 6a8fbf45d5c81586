// MOVED
export * from '../fields.ts';
