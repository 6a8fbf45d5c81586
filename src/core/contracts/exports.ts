import { z } from 'zod';

export const SPREADSHEET_FORMATS = ['xlsx', 'csv'] as const;
export type SpreadsheetFormat = (typeof SPREADSHEET_FORMATS)[number];

export const spreadsheetQuery = z.object({ format: z.enum(SPREADSHEET_FORMATS).default('xlsx') });

export const templateQuery = spreadsheetQuery.extend({
  language: z.enum(['en', 'zh']).default('en').describe('Of the header; an import reads both'),
});
export type TemplateLanguage = z.infer<typeof templateQuery>['language'];
