-- The guard against a broken crawler. Written by scheduler/.

-- How many listings a source has had, and how many were empty. Older ones weigh less.
ALTER TABLE schedule_policy
  ADD COLUMN listing_weight float8 NOT NULL DEFAULT 0,
  ADD COLUMN empty_listing_weight float8 NOT NULL DEFAULT 0;

-- Only yields have been kept so far. A source whose latest known yield had videos starts as one that has listed once.
UPDATE schedule_policy policy SET listing_weight = 1
WHERE status IN ('active', 'paused')
  AND EXISTS (SELECT FROM task WHERE source_id = policy.source_id AND status = 'succeeded')
  AND (
    consecutive_low_yield_runs = 0
    OR 0 < (
      SELECT business_pass_count FROM frequency_event
      WHERE source_id = policy.source_id AND business_pass_count IS NOT NULL
      ORDER BY created_at DESC, frequency_event_id DESC LIMIT 1
    )
  );

-- Its run listed nothing during an episode, so its success says nothing about what there was.
ALTER TABLE task ADD COLUMN is_silent boolean NOT NULL DEFAULT false;

-- A platform has a row from its first report on.
CREATE TABLE silence_guard (
  platform text PRIMARY KEY,
  is_enabled boolean NOT NULL,
  -- A `Watch` of core/silence.ts.
  watch jsonb NOT NULL
);

-- Runs that listed nothing, for as long as they may turn out to be part of an episode.
CREATE TABLE empty_run (
  platform text NOT NULL,
  run_number bigint NOT NULL,
  run_id text COLLATE "C" NOT NULL,
  source_type text NOT NULL,
  source_id text COLLATE "C" NOT NULL,
  worker_id text NOT NULL,
  PRIMARY KEY (platform, run_number)
);

ALTER TABLE notification
  DROP CONSTRAINT notification_kind_check,
  ADD CONSTRAINT notification_kind_check CHECK (
    kind IN (
      'account_paused', 'package_needs_attention', 'quality_alert', 'reports_lost', 'tasks_failed', 'accounts_refused',
      'platform_silent', 'digest', 'alert'
    )
  );
-- A webhook that takes any of the service's own alarms takes this one too.
UPDATE webhook SET kinds = kinds || 'platform_silent'::text
WHERE kinds && ARRAY['account_paused', 'package_needs_attention', 'quality_alert', 'reports_lost', 'tasks_failed'];
