// MOVED
export * from './edit-package.ts';
