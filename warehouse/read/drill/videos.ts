// MOVED
export * from '../videos.ts';
