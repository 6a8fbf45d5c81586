// MOVED
export * from '../imports/import-sheets.ts';
