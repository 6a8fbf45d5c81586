import { z } from 'zod';
import { businessDay, idText, listFilters, pageQuery, time } from './common.ts';
import { dayCountsSchema } from './figures.ts';

export { dayCountsSchema, type DayCounts } from './figures.ts';

export const REVISION_CAUSES = ['late_report', 'correction', 'backfill', 'undo', 'rebuild'] as const;
export type RevisionCause = (typeof REVISION_CAUSES)[number];

export const dayRevisionSchema = z.object({
  revision_number: z.int(),
  package_id: z.string(),
  package_name: z.string().nullable(),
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
export type ListedDayRevision = z.infer<typeof dayRevisionSchema>;
export type DayRevision = Omit<ListedDayRevision, 'revision_number' | 'package_name'>;

export const revisionsQuery = pageQuery.extend({
  ...listFilters.pick({ from: true, to: true }).shape,
  cause: z.enum(REVISION_CAUSES).optional(),
  batch_id: idText.optional(),
});
export const allRevisionsQuery = revisionsQuery.extend({ package_id: idText.optional() });
export type RevisionsQuery = z.infer<typeof allRevisionsQuery>;
