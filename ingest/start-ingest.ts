// MOVED
export * from './ingest-reports.ts';
