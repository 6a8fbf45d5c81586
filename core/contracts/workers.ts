import { z } from 'zod';
import { businessDay, count, pageOf, time } from './common.ts';
import { taskKindSchema } from './tasks.ts';

export const workerSchema = z.object({
  worker_id: z.string(),
  last_seen_at: time.describe('Its last lease call, even an empty one, or its last renewal'),
  is_online: z.boolean().describe('Seen in the last 15 minutes, or holding a lease that has not run out'),
  serves: z.array(taskKindSchema).describe('What it asked for in the day before it was last seen'),
  running_task_count: count.describe('The leases that it holds'),
  oldest_leased_at: time.nullable().describe('Of those that it holds'),
  succeeded_run_count: count,
  failed_run_count: count,
  failures: z
    .array(z.object({ error_code: z.string().nullable(), run_count: count }))
    .describe('Its failed runs by cause: the 50 commonest, in that order'),
});
export type Worker = z.infer<typeof workerSchema>;

/** The answer of `GET /workers`. `from` and `to` are the days whose runs are counted, as in `GET /runs`. */
export const workerListSchema = pageOf(workerSchema).extend({ from: businessDay, to: businessDay });
export type WorkerList = z.infer<typeof workerListSchema>;
