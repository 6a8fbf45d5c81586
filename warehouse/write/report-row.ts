// MOVED
export * from './store-reports.ts';
