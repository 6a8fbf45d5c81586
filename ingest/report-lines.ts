// MOVED
export * from './accept-reports.ts';
