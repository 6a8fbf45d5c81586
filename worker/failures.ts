// MOVED
export * from './crawler.ts';
