import { z } from 'zod';
import { businessDay, time } from './common.ts';
import { countsSchema } from './figures.ts';

/** The figures of one package and day that a seal keeps. */
export const dayCountsSchema = countsSchema.pick({
  candidate_count: true,
  canonical_count: true,
  business_pass_count: true,
  download_success_count: true,
  asset_write_count: true,
  ingested_count: true,
  ingest_rate: true,
});
export type DayCounts = z.infer<typeof dayCountsSchema>;

export const REVISION_CAUSES = ['late_report', 'correction', 'backfill', 'undo', 'rebuild'] as const;
export type RevisionCause = (typeof REVISION_CAUSES)[number];

export const dayRevisionSchema = z.object({
  package_id: z.string(),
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
export type DayRevision = z.infer<typeof dayRevisionSchema>;
