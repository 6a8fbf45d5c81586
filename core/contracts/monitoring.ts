import { z } from 'zod';
import { count, time } from './common.ts';
import { jobFailureSchema, rebuildSchema } from './maintenance.ts';
import { schedulerMonitoringSchema } from './tasks.ts';

const lag = count.nullable().describe('Null when the log does not answer');

export const monitoringSchema = schedulerMonitoringSchema.extend({
  log_lag: z.object({ scheduler: lag, warehouse: lag }).describe('Messages that each reader has yet to handle'),
  folded_at: time.nullable(),
  waiting_run_count: count.describe('Stored, but not yet in the figures'),
  rollup_age_seconds: count.describe('How long the oldest of those has waited; 0 when none waits'),
  rebuild: rebuildSchema.nullable(),
  retention_failure: jobFailureSchema.nullable().describe('Null unless what has expired cannot be deleted'),
  long_change_failure: jobFailureSchema
    .nullable()
    .describe('Null unless a large change to packages cannot be finished'),
  failures: z.array(z.object({ error_code: z.string(), run_count: count })).describe('Failed runs of the last 7 days'),
  quality_queue_count: count,
  unassigned_queue_count: count,
  lost_report_count: count.describe('Messages that Kafka deleted before the warehouse read them, ever'),
  log_gap_count: count.describe('Gaps that either reader has found in Kafka, ever, also those of unknown size'),
});
export type Monitoring = z.infer<typeof monitoringSchema>;
