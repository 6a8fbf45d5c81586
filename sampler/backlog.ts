// What is left to judge, and when that will be done. Every figure comes from the tally or from a range of an index.
import { businessDayOf, startOfDay, toBusinessTime } from '../core/calendar.ts';
import { HOUR, MINUTE, SECOND } from '../core/clock.ts';
import { onlyRow, type Queryable } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { SamplerContext } from './context.ts';
import type { Backlog } from './contracts/backlog.ts';
import { VERDICTS } from './contracts/judgement.ts';
import { isPutOff, isRunning } from './tables/tasks.ts';
import { after } from './tables/values.ts';
import { RECHECK_PERIOD_MS } from './verdicts.ts';

const RATE_WINDOW_MS = 15 * MINUTE;
const SHORTEST_WINDOW_MS = MINUTE;
const STALL_MS = 5 * MINUTE;

interface State {
  rule_count: number;
  task_count: number;
  running_count: number;
  put_off_count: number;
  due_rule_count: number;
  tasks_with_rule: number;
  tasks_with_due_rule: number;
  oldest_task_at: string | null;
  first_put_off_at: string | null;
  last_put_off_at: string | null;
  /** Since when the longest-waiting task has been ready. */
  waiting_since: string | null;
  /** The same of a running task. One with an error counts from its creation, since putting it off moves its time. */
  trying_since: string | null;
  running_error: string | null;
  put_off_error: string | null;
  first_recent_sampling_at: string | null;
  last_sampling_at: string | null;
}

export async function readBacklog({ db, clock }: Pick<SamplerContext, 'db' | 'clock'>): Promise<Backlog> {
  const now = clock.now();
  const state = await readState(db, now);
  const { task_count, running_count, put_off_count } = state;
  const waiting_count = Math.max(0, task_count - running_count - put_off_count);
  const due_count = Math.max(0, state.due_rule_count - state.tasks_with_due_rule);
  const total_count = waiting_count + running_count + put_off_count + due_count;
  const known_count = state.rule_count + task_count - state.tasks_with_rule;

  // Only while tasks have to wait does the rate say how much the sampler can do, and not how much it was given.
  const waitedMs = ageOf(state.waiting_since, now);
  const isFlatOut = waitedMs >= SHORTEST_WINDOW_MS;
  const windowMs = Math.min(ageOf(state.first_recent_sampling_at, now), isFlatOut ? waitedMs : Infinity);
  const hourly_rate = await hourlyRate(db, now, windowMs);
  const needed_hourly_rate = known_count / (RECHECK_PERIOD_MS / HOUR);
  const forecast = forecastOf(state, total_count, hourly_rate, now);

  return {
    total_count,
    waiting_count,
    running_count,
    put_off_count,
    due_count,
    oldest_task_at: state.oldest_task_at,
    next_put_off_at: state.first_put_off_at,
    hourly_rate,
    finishes_at: null,
    seconds_left: null,
    stall_cause: null,
    last_error: forecast.outlook === 'finishing' ? null : (state.running_error ?? state.put_off_error),
    ...forecast,
    known_count,
    needed_hourly_rate,
    is_too_slow: isFlatOut && forecast.outlook === 'finishing' && (hourly_rate ?? 0) < needed_hourly_rate,
  };
}

const ageOf = (time: string | null, now: Date): number => (time === null ? 0 : now.getTime() - Date.parse(time));

type Forecast = Pick<Backlog, 'outlook'> & Partial<Pick<Backlog, 'finishes_at' | 'seconds_left' | 'stall_cause'>>;

function forecastOf(state: State, total: number, rate: number | null, now: Date): Forecast {
  if (total === 0) return { outlook: 'empty' };
  if (total === state.put_off_count) return { outlook: 'put_off' };

  const quietMs = state.last_sampling_at === null ? Infinity : ageOf(state.last_sampling_at, now);
  const busyMs = Math.max(ageOf(state.waiting_since, now), ageOf(state.trying_since, now));
  if (Math.min(quietMs, busyMs) >= STALL_MS) {
    const stall_cause = state.running_count === 0 ? 'not_running' : state.running_error === null ? 'slow' : 'errors';
    return { outlook: 'stalled', stall_cause };
  }
  if (rate === null) return { outlook: 'measuring' };
  const leftMs = Math.max((total / rate) * HOUR, -ageOf(state.last_put_off_at, now));
  const seconds_left = Math.round(leftMs / SECOND);
  return { outlook: 'finishing', seconds_left, finishes_at: toBusinessTime(after(now, seconds_left * SECOND)) };
}

/** Every sampling leaves a row in the history, whichever instance made it. */
async function hourlyRate(db: Queryable, now: Date, windowMs: number): Promise<number | null> {
  if (windowMs < SHORTEST_WINDOW_MS) return null;
  const { count } = onlyRow(
    await db.query<{ count: number }>(sql`
      SELECT count(*) FROM sampler.ratio_history WHERE sampled_at > ${after(now, -windowMs)} AND sampled_at <= ${now}`),
  );
  return count === 0 ? null : (count * HOUR) / windowMs;
}

/** One statement, so that the counts are of one moment. */
async function readState(db: Queryable, now: Date): Promise<State> {
  const today = businessDayOf(now);
  return onlyRow(
    await db.query<State>(sql`
      SELECT rule_count, task_count, running_count, put_off_count, first_put_off_at, last_put_off_at, trying_since,
        tasks_with_rule, tasks_with_due_rule, running_error, put_off_error,
        due_before_today + (
          SELECT count(*) FROM sampler.domain_rule WHERE next_check_at BETWEEN ${startOfDay(today)} AND ${now}
        ) AS due_rule_count,
        (SELECT min(created_at) FROM sampler.judgement_task) AS oldest_task_at,
        (SELECT min((
          SELECT run_at FROM sampler.judgement_task
          WHERE priority = level AND run_at <= ${now} AND (${isRunning(now)}) IS NOT TRUE ORDER BY run_at LIMIT 1
        )) FROM unnest(ARRAY[0, 1, 2]) AS level) AS waiting_since,
        (SELECT min(sampled_at) FROM sampler.ratio_history WHERE sampled_at >= ${after(now, -RATE_WINDOW_MS)})
          AS first_recent_sampling_at,
        (SELECT max(sampled_at) FROM sampler.ratio_history) AS last_sampling_at
      FROM (
        SELECT coalesce(sum(amount) FILTER (WHERE name = ANY(${[...VERDICTS]}::text[])), 0) AS rule_count,
          coalesce(sum(amount) FILTER (WHERE name = 'tasks'), 0) AS task_count,
          coalesce(sum(amount) FILTER (WHERE name = 'due' AND day < ${today}::text::date), 0) AS due_before_today
        FROM sampler.daily_tally
      ) AS tally, (
        SELECT count(*) AS running_count, max(last_error) AS running_error,
          min(CASE WHEN last_error IS NULL THEN run_at ELSE created_at END) AS trying_since
        FROM sampler.judgement_task WHERE ${isRunning(now)} AND run_at <= ${now}
      ) AS running, (
        SELECT count(*) AS put_off_count, max(last_error) AS put_off_error,
          min(run_at) AS first_put_off_at, max(run_at) AS last_put_off_at
        FROM sampler.judgement_task WHERE ${isPutOff(now)}
      ) AS put_off, (
        SELECT count(*) AS tasks_with_rule, count(*) FILTER (WHERE rule_due_at <= ${now}) AS tasks_with_due_rule
        FROM sampler.judgement_task WHERE rule_due_at BETWEEN '-infinity' AND 'infinity'
      ) AS rechecks`),
  );
}
