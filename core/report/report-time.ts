// MOVED
export * from './run-report.ts';
