import { z } from 'zod';
import { businessDay, idText, listFilters, pageQuery, time } from './common.ts';
import { dayCountsSchema } from './figures.ts';

export const REVISION_CAUSES = ['late_report', 'correction', 'backfill', 'undo', 'rebuild'] as const;
export type RevisionCause = (typeof REVISION_CAUSES)[number];

export const listedRevisionSchema = z.object({
  revision_number: z.int(),
  package_id: z.string(),
  package_name: z.string(),
  is_sample: z.boolean(),
  business_day: businessDay,
  before: dayCountsSchema,
  after: dayCountsSchema,
  cause: z.enum(REVISION_CAUSES),
  reason: z.string().describe('As the sender gave it; otherwise the cause'),
  actor: z.string(),
  batch_id: z.string().nullable(),
  run_ids: z.array(z.string()).describe('Up to 20 of the runs behind the change'),
  created_at: time,
});
export type ListedRevision = z.infer<typeof listedRevisionSchema>;
export type DayRevision = Omit<ListedRevision, 'revision_number' | 'package_name' | 'is_sample'>;

export const revisionsQuery = pageQuery.extend({
  ...listFilters.omit({ platform: true }).shape,
  package_id: idText.optional(),
  cause: z.enum(REVISION_CAUSES).optional(),
  batch_id: idText.optional(),
});
export type RevisionsQuery = z.infer<typeof revisionsQuery>;
