// MOVED
export * from '../logger.ts';
