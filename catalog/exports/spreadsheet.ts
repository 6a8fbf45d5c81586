// MOVED
export * from '../spreadsheet.ts';
