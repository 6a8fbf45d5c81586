import { z } from 'zod';
import { userText } from './common.ts';

export const MAX_SQL_CHARACTERS = 10_000;
export const MAX_SQL_ROWS = 100_000;

export const sqlRequestSchema = z.object({ query: userText.trim().min(1).max(MAX_SQL_CHARACTERS) });

export const sqlResultSchema = z.object({
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  rows: z.array(z.array(z.unknown())),
  truncated: z.boolean().describe(`True when there were over ${MAX_SQL_ROWS} rows`),
});
export type SqlResult = z.infer<typeof sqlResultSchema>;
