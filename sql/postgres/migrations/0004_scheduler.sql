-- Schedules, tasks and leases. Written by scheduler/.

-- The only home of a source's priority, period, next run and status.
CREATE TABLE schedule_policy (
  schedule_policy_id text COLLATE "C" PRIMARY KEY,
  -- No foreign key: checking one locks the package's row, which the scheduler must never wait for.
  package_id text COLLATE "C" NOT NULL,
  source_type text NOT NULL,
  source_id text COLLATE "C" NOT NULL UNIQUE,
  platform text NOT NULL,
  priority text NOT NULL CHECK (priority IN ('high', 'normal', 'low')),
  status text NOT NULL CHECK (status IN ('draft', 'pending', 'active', 'paused', 'completed', 'deleted', 'error')),
  previous_schedule_period int,
  schedule_period int NOT NULL CHECK (schedule_period IN (0, 1, 3, 5, 7, 14, 30)),
  next_run_at timestamptz,
  -- From when a worker may take it: the next run, or a retry. Null while it runs, and when nothing is to come.
  leasable_at timestamptz,
  open_task_id text COLLATE "C",
  rule_version text,
  -- False while its package is paused or its platform is switched off.
  enabled boolean NOT NULL DEFAULT false,
  consecutive_low_yield_runs int NOT NULL DEFAULT 0,
  -- A locked period moves only by hand.
  is_period_locked boolean NOT NULL DEFAULT false,
  -- Why the scheduler paused it: the error code of its last task. Null when an operator did.
  paused_reason text,
  -- A draft that replaces a source which an operator paused is published paused.
  starts_paused boolean NOT NULL DEFAULT false,
  consecutive_unreachable_tasks int NOT NULL DEFAULT 0,
  completed_at timestamptz,
  deleted_at timestamptz,
  idempotency_key text
);
CREATE INDEX schedule_policy_by_package ON schedule_policy (package_id, status);
-- The queue: one lane for each platform, kind of source and priority, each in order of due time.
CREATE INDEX schedule_policy_queue ON schedule_policy (platform, source_type, priority, leasable_at, source_id)
  WHERE enabled AND status IN ('pending', 'active') AND leasable_at IS NOT NULL AND open_task_id IS NULL;
-- Retries wait apart, because a budget that is spent does not hold them back.
CREATE INDEX schedule_policy_retries ON schedule_policy (platform, source_type, priority, leasable_at, source_id)
  WHERE enabled AND status IN ('pending', 'active') AND leasable_at IS NOT NULL AND open_task_id IS NOT NULL;

-- One due occurrence of a source, made when it is first leased. It is `waiting` between attempts.
CREATE TABLE task (
  task_id text COLLATE "C" PRIMARY KEY,
  schedule_policy_id text COLLATE "C" NOT NULL,
  package_id text COLLATE "C" NOT NULL,
  source_type text NOT NULL,
  source_id text COLLATE "C" NOT NULL,
  platform text NOT NULL,
  status text NOT NULL CHECK (status IN ('waiting', 'running', 'succeeded', 'failed', 'cancelled')),
  scheduled_at timestamptz NOT NULL,
  -- The latest one.
  attempt int NOT NULL DEFAULT 1,
  -- Attempts that ended in RATE_LIMITED, which use up no retry.
  rate_limited_attempts int NOT NULL DEFAULT 0,
  schedule_period_before int NOT NULL,
  -- Null until the ladder has decided on this task.
  schedule_period_after int,
  error_code text,
  closed_at timestamptz
);
CREATE UNIQUE INDEX task_one_open_per_source ON task (source_id) WHERE closed_at IS NULL;

-- One attempt at a task.
CREATE TABLE run_lease (
  run_id text COLLATE "C" PRIMARY KEY,
  task_id text COLLATE "C" NOT NULL,
  attempt int NOT NULL,
  version_id text COLLATE "C" NOT NULL,
  worker_id text NOT NULL,
  leased_at timestamptz NOT NULL,
  lease_seconds int NOT NULL,
  lease_expires_at timestamptz NOT NULL,
  -- Null while the worker holds the lease.
  outcome text CHECK (outcome IN ('succeeded', 'failed', 'expired', 'cancelled')),
  -- The highest valid revision that was reported; 0 before the first.
  revision bigint NOT NULL DEFAULT 0,
  UNIQUE (task_id, attempt)
);
CREATE INDEX run_lease_held ON run_lease (lease_expires_at) WHERE outcome IS NULL;

CREATE TABLE frequency_event (
  frequency_event_id text COLLATE "C" PRIMARY KEY,
  package_id text COLLATE "C" NOT NULL,
  source_type text NOT NULL,
  source_id text COLLATE "C" NOT NULL,
  -- The run that caused it; null for a change by hand.
  run_id text COLLATE "C",
  old_schedule_period int NOT NULL,
  new_schedule_period int NOT NULL,
  reason_code text NOT NULL,
  business_pass_count int,
  rule_version text NOT NULL,
  triggered_by text NOT NULL,
  next_run_at timestamptz,
  is_reverted boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL
);
CREATE INDEX frequency_event_by_package ON frequency_event (package_id, created_at, frequency_event_id);
CREATE INDEX frequency_event_by_time ON frequency_event (created_at);
CREATE INDEX frequency_event_by_source ON frequency_event (source_id, created_at);

CREATE TABLE platform_control (
  platform text PRIMARY KEY,
  daily_task_budget int CHECK (daily_task_budget >= 0),
  -- The latest freeze, which lasts while it has no thaw.
  ladder_frozen_at timestamptz,
  ladder_thawed_at timestamptz,
  -- How many cool-downs in a row have not helped.
  cooldown_level int NOT NULL DEFAULT 0,
  cooldown_started_at timestamptz,
  cooldown_until timestamptz
);
INSERT INTO platform_control (platform) VALUES ('youtube'), ('tiktok'), ('instagram');

-- Tasks by the day of their first lease.
CREATE TABLE platform_usage (
  platform text NOT NULL,
  business_day date NOT NULL,
  task_count int NOT NULL,
  PRIMARY KEY (platform, business_day)
);

-- What each worker asks for, whether or not it gets any.
CREATE TABLE worker_lane (
  worker_id text NOT NULL,
  platform text NOT NULL,
  source_type text NOT NULL,
  last_seen_at timestamptz NOT NULL,
  PRIMARY KEY (worker_id, platform, source_type)
);
