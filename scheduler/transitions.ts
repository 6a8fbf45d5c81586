// What time and reports do to an attempt. These functions change the objects that they are given, and do no I/O.
import { toBusinessTime } from '../core/calendar.ts';
import { SECOND } from '../core/clock.ts';
import type { FrequencyEvent } from '../core/contracts/frequency-events.ts';
import { newId } from '../core/ids.ts';
import { judgeYield, nextRunAt, retryDelay, stepPeriod } from '../core/ladder.ts';
import type { PackageRules } from '../core/package-rules.ts';
import { UNREACHABLE } from '../core/refusals.ts';
import type { SourceOwnership } from '../core/report/report-checks.ts';
import type { ListingHistory } from '../core/silence.ts';
import { ONE_OFF, type Platform, type PolicyStatus, type RunStatus, type SchedulePeriod } from '../core/vocabulary.ts';
import { isFrozenFor, noteRateLimit, noteSuccess, type PlatformControl } from './platform-control.ts';

// Rows of schedule_policy, task and run_lease, as far as a run can change them. Times are ISO text.

export interface Policy extends SourceOwnership, ListingHistory {
  platform: Platform;
  is_sample: boolean;
  status: PolicyStatus;
  paused_reason: string | null;
  consecutive_unreachable_tasks: number;
  consecutive_failed_tasks: number;
  is_period_locked: boolean;
  schedule_period: SchedulePeriod;
  previous_schedule_period: SchedulePeriod | null;
  consecutive_low_yield_runs: number;
  next_run_at: string | null;
  leasable_at: string | null;
  open_task_id: string | null;
  completed_at: string | null;
}

export interface Task {
  task_id: string;
  status: 'waiting' | 'running' | 'succeeded' | 'failed' | 'cancelled';
  attempt: number;
  rate_limited_attempts: number;
  released_attempts: number;
  scheduled_at: string;
  schedule_period_after: SchedulePeriod | null;
  error_code: string | null;
  closed_at: string | null;
}

export interface Lease {
  run_id: string;
  attempt: number;
  worker_id: string;
  leased_at: string;
  lease_seconds: number;
  lease_expires_at: string;
  outcome: 'succeeded' | 'failed' | 'expired' | 'cancelled' | 'released' | null;
  revision: number;
}

/** A leased run with the rows that it can change. Attempts loaded together share their task and policy objects. */
export interface Attempt {
  lease: Lease;
  task: Task;
  policy: Policy;
  /** Those of the version that the run was leased under. */
  rules: PackageRules;
  rule_version: string;
}

export type NewFrequencyEvent = Omit<FrequencyEvent, 'source_label' | 'platform'>;

const RATE_LIMITED = 'RATE_LIMITED';
const UNREACHABLE_TASKS_BEFORE_PAUSE = 3;

/** What a valid report tells the scheduler. */
export interface Progress {
  revision: number;
  status: RunStatus;
  errorCode: string | null;
  candidateCount: number;
  businessPassCount: number | null;
  receivedAt: number;
}

const expiryOf = ({ lease }: Attempt): number => Date.parse(lease.lease_expires_at);

/** A lease fails at the moment that it ran out, however much later that is noticed. */
export function expireIfOverdue(attempt: Attempt, now: number): void {
  if (attempt.lease.outcome !== null || now < expiryOf(attempt)) return;
  attempt.lease.outcome = 'expired';
  fail(attempt, 'LEASE_EXPIRED', expiryOf(attempt));
}

export function renew(attempt: Attempt, now: number): void {
  const { lease } = attempt;
  lease.lease_expires_at = toBusinessTime(Math.max(expiryOf(attempt), now + lease.lease_seconds * SECOND));
}

/** The task returns to its old position in the queue. A change of period that this attempt caused is kept. */
export function release({ lease, task, policy }: Attempt): void {
  if (lease.outcome !== null) return;
  lease.outcome = 'released';
  task.status = 'waiting';
  task.released_attempts++;
  policy.leasable_at = task.scheduled_at;
}

/** Ends the task with no retry. A one-off has no next run to wait for, so it is paused until someone wants it. */
export function cancel(attempt: Attempt, at: number): void {
  const { lease, task, policy } = attempt;
  lease.outcome = task.status = 'cancelled';
  close(attempt, at);
  if (policy.schedule_period === ONE_OFF) policy.status = 'paused';
}

/** Whether this report, not yet applied, is the one that tells what its task listed. */
export function isFirstListing({ lease, task, policy }: Attempt, progress: Progress): boolean {
  const { revision, status, businessPassCount } = progress;
  if (revision <= lease.revision || task.schedule_period_after !== null || policy.status === 'deleted') return false;
  if (task.status === 'cancelled' || task.status === 'succeeded') return false;
  return status === 'succeeded' || (status === 'filtered' && businessPassCount !== null);
}

/** Gives the frequency event that the report caused, if any. A silent run says nothing about its source's yield. */
export function applyProgress(
  attempt: Attempt,
  progress: Progress,
  platform: PlatformControl,
  isSilent = false,
): NewFrequencyEvent | null {
  const { lease, task, policy } = attempt;
  const { revision, status, errorCode, businessPassCount, receivedAt } = progress;
  if (revision <= lease.revision) return null;
  lease.revision = revision;
  if (status === 'failed' && errorCode === RATE_LIMITED) noteRateLimit(platform, lease.leased_at, receivedAt);
  if (status === 'succeeded') noteSuccess(platform, lease.leased_at);
  if (status === 'voided' || task.status === 'cancelled' || policy.status === 'deleted') return null;

  if (lease.outcome === 'expired' && receivedAt < expiryOf(attempt)) undoExpiry(attempt);
  expireIfOverdue(attempt, receivedAt);

  if (status === 'failed') {
    if (lease.outcome !== null) return null;
    lease.outcome = 'failed';
    fail(attempt, errorCode, receivedAt);
    return null;
  }
  if (isSilent) task.schedule_period_after = policy.schedule_period;
  const event = businessPassCount === null ? null : decidePeriod(attempt, platform, businessPassCount, receivedAt);
  if (status === 'succeeded') succeed(attempt, receivedAt);
  else if (lease.outcome === null) renew(attempt, receivedAt);
  return event;
}

/** The report came in time, but its lease was expired while it waited in the log. */
function undoExpiry({ lease, task, policy }: Attempt): void {
  if (task.status !== 'waiting' || task.attempt !== lease.attempt) return;
  lease.outcome = null;
  task.status = 'running';
  task.error_code = null;
  policy.leasable_at = null;
}

function decidePeriod(
  attempt: Attempt,
  platform: PlatformControl,
  businessPassCount: number,
  at: number,
): NewFrequencyEvent | null {
  const { lease, task, policy, rules, rule_version } = attempt;
  if (task.schedule_period_after !== null) return null;
  const before = policy.schedule_period;
  const verdict = judgeYield(businessPassCount, rules);
  const isHeld = policy.is_period_locked || isFrozenFor(platform, at);
  task.schedule_period_after = isHeld ? before : stepPeriod(before, verdict);
  if (before === ONE_OFF) return null;

  policy.consecutive_low_yield_runs = verdict === 'LOW_YIELD' ? policy.consecutive_low_yield_runs + 1 : 0;
  policy.schedule_period = task.schedule_period_after;
  const hasMoved = verdict !== null && policy.schedule_period !== before;
  // After its task closed, a report must not put off a run that is already due or under way.
  const isNextRunAhead = policy.leasable_at !== null && Date.parse(policy.leasable_at) > at;
  if (task.closed_at === null || (hasMoved && policy.open_task_id === null && isNextRunAhead)) planNextRun(attempt, at);
  if (!hasMoved) return null;

  policy.previous_schedule_period = before;
  return {
    frequency_event_id: newId('fev'),
    package_id: policy.package_id,
    source_type: policy.source_type,
    source_id: policy.source_id,
    run_id: lease.run_id,
    old_schedule_period: before,
    new_schedule_period: policy.schedule_period,
    reason_code: verdict,
    business_pass_count: businessPassCount,
    rule_version,
    triggered_by: 'system',
    next_run_at: policy.next_run_at,
    created_at: toBusinessTime(at),
  };
}

function succeed(attempt: Attempt, at: number): void {
  const { lease, task, policy } = attempt;
  lease.outcome = 'succeeded';
  if (task.status === 'succeeded') return;
  // Even a task that had failed for good now succeeds, because the work was done.
  task.status = 'succeeded';
  task.error_code = null;
  policy.consecutive_unreachable_tasks = policy.consecutive_failed_tasks = 0;
  if (task.closed_at === null) close(attempt, at);
  if (policy.schedule_period === ONE_OFF && policy.open_task_id === null) {
    policy.status = 'completed';
    policy.completed_at = toBusinessTime(at);
    policy.next_run_at = policy.leasable_at = null;
  }
}

function fail(attempt: Attempt, errorCode: string | null, at: number): void {
  const { lease, task, policy, rules } = attempt;
  if (task.status !== 'running') return;
  task.error_code = errorCode;
  const isRateLimited = errorCode === RATE_LIMITED;
  if (isRateLimited) task.rate_limited_attempts++;
  const failures = lease.attempt - task.rate_limited_attempts - task.released_attempts;
  if (isRateLimited || failures <= rules.max_retries) {
    task.status = 'waiting';
    // After a rate limit it is the platform's cool-down that holds the task back.
    policy.leasable_at = toBusinessTime(isRateLimited ? at : at + retryDelay(failures));
    return;
  }
  task.status = 'failed';
  policy.consecutive_failed_tasks++;
  close(attempt, at);
  if (policy.schedule_period === ONE_OFF) policy.status = 'error';
  if (policy.source_type === 'account') pauseIfUnreachable(policy, errorCode);
}

function pauseIfUnreachable(policy: Policy, errorCode: string | null): void {
  policy.consecutive_unreachable_tasks = UNREACHABLE.has(errorCode) ? policy.consecutive_unreachable_tasks + 1 : 0;
  if (policy.consecutive_unreachable_tasks < UNREACHABLE_TASKS_BEFORE_PAUSE || policy.status !== 'active') return;
  policy.status = 'paused';
  policy.paused_reason = errorCode;
}

function close(attempt: Attempt, at: number): void {
  attempt.task.closed_at = toBusinessTime(at);
  attempt.policy.open_task_id = null;
  planNextRun(attempt, at);
}

function planNextRun({ task, policy }: Attempt, at: number): void {
  const next = nextRunAt(Date.parse(task.scheduled_at), policy.schedule_period, at);
  policy.next_run_at = next === null ? null : toBusinessTime(next);
  if (policy.open_task_id === null) policy.leasable_at = policy.next_run_at;
}

/** Cancels an attempt that is still open when another attempt has closed its task. */
export function cancelIfOvertaken({ lease, task }: Attempt): void {
  if (task.closed_at !== null) lease.outcome ??= 'cancelled';
}
