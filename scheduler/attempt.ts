import type { FrequencyEvent } from '../core/contracts/frequency-events.ts';
import type { PackageRules } from '../core/package-rules.ts';
import type { SourceOwnership } from '../core/report/report-checks.ts';
import type { Platform, PolicyStatus, SchedulePeriod } from '../core/vocabulary.ts';

// Rows of schedule_policy, task and run_lease, as far as a run can change them. Times are ISO text.

export interface Policy extends SourceOwnership {
  platform: Platform;
  is_sample: boolean;
  status: PolicyStatus;
  paused_reason: string | null;
  consecutive_unreachable_tasks: number;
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
  leased_at: string;
  lease_seconds: number;
  lease_expires_at: string;
  outcome: 'succeeded' | 'failed' | 'expired' | 'cancelled' | 'released' | null;
  revision: number;
}

/** A leased run with all that it acts on. Attempts loaded together share their task and policy objects. */
export interface Attempt {
  lease: Lease;
  task: Task;
  policy: Policy;
  /** Those of the version that the run was leased under. */
  rules: PackageRules;
  rule_version: string;
}

export type NewFrequencyEvent = Omit<FrequencyEvent, 'source_label' | 'platform'>;
