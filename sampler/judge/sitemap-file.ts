// MOVED
export * from './sitemaps.ts';
