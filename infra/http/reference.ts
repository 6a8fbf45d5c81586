// MOVED
export * from './pages.ts';
