// MOVED
export * from '../migrations.ts';
