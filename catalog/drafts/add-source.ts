// MOVED
export * from './edit-source.ts';
