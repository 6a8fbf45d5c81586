// MOVED
export * from '../worker-config.ts';
