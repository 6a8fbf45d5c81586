import { z } from 'zod';
import { LANGUAGES } from '../language.ts';

export const SPREADSHEET_FORMATS = ['xlsx', 'csv'] as const;
export type SpreadsheetFormat = (typeof SPREADSHEET_FORMATS)[number];

export const spreadsheetQuery = z.object({ format: z.enum(SPREADSHEET_FORMATS).default('xlsx') });

export const listQuery = spreadsheetQuery.extend({
  language: z.enum(LANGUAGES).default('en').describe('Of the header and fixed values; an import reads both'),
});

export const errorRowsQuery = spreadsheetQuery.extend({
  language: z.enum(LANGUAGES).optional().describe('Words the errors in it, and names columns as the file does'),
  rows: z.enum(['errors', 'all']).default('errors').describe('With `all`, the fixed file imports the whole list'),
});
export type ErrorRowsQuery = z.infer<typeof errorRowsQuery>;
