// MOVED
export * from './parse-report.ts';
