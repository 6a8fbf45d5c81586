import { z } from 'zod';
import { SOURCE_TYPES } from '../vocabulary.ts';
import { count, idText } from './common.ts';
import { encodingName } from './imports.ts';

export const MAX_LEGACY_BYTES = 45 * 1024 * 1024;

const fileSchema = z.object({ name: idText, content_base64: z.string(), encoding: encodingName.optional() });
export type LegacyFile = z.infer<typeof fileSchema>;

export const legacyFilesSchema = z.object({
  directions: fileSchema,
  queries: fileSchema.optional(),
  accounts: fileSchema.optional(),
  dry_run: z.boolean().default(false),
});
export type LegacyFiles = z.infer<typeof legacyFilesSchema>;

export const directionSchema = z.object({ direction_id: z.string(), name: z.string(), package_id: z.string() });
export type Direction = z.infer<typeof directionSchema>;

export const legacySourceSchema = z.object({
  direction_id: z.string(),
  source_type: z.enum(SOURCE_TYPES),
  legacy_id: z.string(),
  package_id: z.string(),
  source_id: z.string(),
  entity: z.string().nullable().describe('Historical: no figure is grouped by it'),
});
export type LegacySource = z.infer<typeof legacySourceSchema>;

const tally = z.object({ created: count, merged: count.describe('Equal to another source'), existing: count });
export const migrationResultSchema = z.object({
  directions: tally.omit({ merged: true }),
  queries: tally,
  accounts: tally,
  sources: z.array(legacySourceSchema).describe("Those of the file's directions. A dry run's new ids are not kept"),
});
export type MigrationResult = z.infer<typeof migrationResultSchema>;

export const migrationStatusSchema = z.object({
  direction_count: count,
  source_count: count,
  placed_report_count: count,
  unassigned_report_count: count,
  dismissed_report_count: count,
  unread_report_count: count.describe('Still in the log, and in no other count'),
  completion_rate: z.number().describe('placed ÷ (placed + unassigned); 1 when there is neither'),
  package_required: z.boolean(),
});
export type MigrationStatus = z.infer<typeof migrationStatusSchema>;
