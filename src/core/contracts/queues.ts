import { z } from 'zod';
import { time } from './common.ts';

export const QUEUES = ['quality', 'unassigned'] as const;
export type Queue = (typeof QUEUES)[number];

export const heldReportSchema = z.object({
  held_id: z.string(),
  run_id: z.string().nullable().describe('Null when the message was not a report at all'),
  revision: z.int().nullable(),
  package_id: z.string().nullable(),
  source_type: z.string().nullable(),
  source_id: z.string().nullable(),
  reason_code: z.string(),
  detail: z.string(),
  origin: z.enum(['live', 'backfill']),
  actor: z.string(),
  batch_id: z.string().nullable(),
  received_at: time,
});
export type HeldReport = z.infer<typeof heldReportSchema>;
