import { z } from 'zod';
import { LANGUAGES } from '../language.ts';
import { bilingual, count, idText, listFilters, pageQuery, requiredText, time, userText } from './common.ts';

const MAX_SQL_CHARACTERS = 10_000;
export const MAX_SQL_ROWS = 100_000;
export const SQL_FORMATS = ['json', 'csv', 'xlsx', 'arrow'] as const;
export type SqlFormat = (typeof SQL_FORMATS)[number];
/** `true` or `false`, on an answer in any format. */
export const TRUNCATED_HEADER = 'x-crawlbook-truncated';

const sqlText = userText.trim().min(1).max(MAX_SQL_CHARACTERS);

export const MAX_SQL_PARAMETERS = 50;
const MAX_PARAMETER_BYTES = 32_000;
const parameterValue = z.union([userText, z.number(), z.boolean(), z.null()]);

export const sqlParametersSchema = z
  .record(userText, z.union([parameterValue, z.array(parameterValue)]))
  .refine(
    (values) => new TextEncoder().encode(JSON.stringify(values)).length <= MAX_PARAMETER_BYTES,
    `The values can have ${MAX_PARAMETER_BYTES} bytes together, as JSON`,
  )
  .describe('The values of {name: Type} in the query. One that the query does not use is ignored');
export type SqlParameters = z.infer<typeof sqlParametersSchema>;

export const sqlRequestSchema = z.object({
  query: sqlText,
  parameters: sqlParametersSchema.optional(),
  format: z.enum(SQL_FORMATS).default('json'),
});
export type SqlRequest = z.infer<typeof sqlRequestSchema>;

export const sqlLanguageQuery = z.object({
  language: z.enum(LANGUAGES).default('en').describe('Of the row that says that a spreadsheet is truncated'),
});

export const sqlResultSchema = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rows: z.array(z.array(z.unknown())).describe('A number that a double cannot hold exactly is text'),
  totals: z.array(z.unknown()).optional().describe('The row of WITH TOTALS'),
  truncated: z.boolean().describe(`True when there were over ${MAX_SQL_ROWS} rows`),
});
export type SqlResult = z.infer<typeof sqlResultSchema>;

export type Wording = z.infer<typeof bilingual>;

export const sqlSchemaSchema = z.object({
  views: z.array(
    z.object({
      name: z.string(),
      description: bilingual,
      columns: z.array(z.object({ name: z.string(), type: z.string(), description: bilingual })),
    }),
  ),
  limits: z.object({ seconds: z.number(), memory_bytes: count, result_bytes: count, rows: count }),
});
export type SqlSchema = z.infer<typeof sqlSchemaSchema>;

export const sqlExampleSchema = z.object({ example_id: z.string(), name: bilingual, query: z.string() });
export type SqlExample = z.infer<typeof sqlExampleSchema>;

const columnName = userText.min(1).max(MAX_SQL_CHARACTERS);
export const sqlChartSchema = z.object({
  kind: z.enum(['bar', 'line']),
  x: columnName.optional().describe('By default the first column'),
  y: columnName.optional().describe('By default the first other column of numbers'),
  by: columnName.optional().describe('The column whose values are the series'),
});
export type SqlChart = z.infer<typeof sqlChartSchema>;

const savedFields = z.object({
  name: requiredText(200),
  query: sqlText,
  description: userText.trim().max(2000),
  parameters: sqlParametersSchema.describe('Default values of {name: Type} in the query. Others are not kept'),
  chart: sqlChartSchema.nullable().describe('Null shows the result as a table'),
  is_shared: z.boolean().describe('Whether everyone who may run SQL sees it'),
});
export const newSavedQuerySchema = savedFields.partial({
  description: true,
  parameters: true,
  chart: true,
  is_shared: true,
});
export type NewSavedQuery = z.infer<typeof newSavedQuerySchema>;
export const savedQueryChangeSchema = savedFields.partial();
export type SavedQueryChange = z.infer<typeof savedQueryChangeSchema>;
export const savedQueryParams = z.object({ saved_query_id: idText });
export const savedQueriesQuery = pageQuery.extend({ keyword: listFilters.shape.keyword });
export type SavedQueriesQuery = z.infer<typeof savedQueriesQuery>;

export const savedQuerySchema = z.object({
  saved_query_id: z.string(),
  name: z.string(),
  description: z.string(),
  query: z.string(),
  parameters: sqlParametersSchema,
  chart: sqlChartSchema.nullable(),
  is_shared: z.boolean(),
  owner: z.string(),
  can_change: z.boolean().describe('Whether the caller may change or delete it'),
  created_at: time,
  updated_at: time,
});
export type SavedQuery = z.infer<typeof savedQuerySchema>;
