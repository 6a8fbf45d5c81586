import { z } from 'zod';
import { count, time } from '../../core/contracts/common.ts';

/** `measuring`: too little has finished to tell. `put_off`: all that is left waits for a later time. */
export const OUTLOOKS = ['empty', 'finishing', 'measuring', 'put_off', 'stalled'] as const;
/** `errors`: see `last_error`. `not_running`: no instance takes tasks. `slow`: the running judgements do not end. */
export const STALL_CAUSES = ['errors', 'not_running', 'slow'] as const;

/** GET /v1/backlog */
export const backlogSchema = z.object({
  total_count: count.describe('The sum of the next four. A domain counts once'),
  waiting_count: count,
  running_count: count,
  put_off_count: count,
  due_count: count.describe('Due for a recheck by now, and not yet queued'),
  oldest_task_at: time.nullable(),
  next_put_off_at: time.nullable().describe('When the first put-off task is tried again'),
  hourly_rate: z.number().nullable().describe('Samplings an hour by all instances, over at most the last 15 minutes'),
  outlook: z.enum(OUTLOOKS),
  finishes_at: time.nullable().describe('Set when the outlook is finishing'),
  seconds_left: count.nullable().describe('From now until finishes_at'),
  stall_cause: z.enum(STALL_CAUSES).nullable().describe('Set when the outlook is stalled'),
  last_error: z.string().nullable().describe('Of a running or put-off task, unless the outlook is finishing'),
  known_count: count.describe('Judged domains, and those that wait for their first verdict'),
  needed_hourly_rate: z.number().describe('What gets through known_count before the domains are due again'),
  is_too_slow: z.boolean().describe('Tasks have to wait, and the rate is below the needed one'),
});
export type Backlog = z.infer<typeof backlogSchema>;
