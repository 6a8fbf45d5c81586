-- The first time after `at` that lies one or more whole periods after `anchor`. Null for a one-off.
CREATE FUNCTION next_slot(anchor timestamptz, period_days int, at timestamptz) RETURNS timestamptz
LANGUAGE sql STABLE AS $$
  SELECT anchor + interval '24 hours' * period_days
    * (floor(greatest(0, extract(epoch FROM at - anchor)) / (nullif(period_days, 0) * 86400)) + 1)
$$;

-- When a source that was held back runs next. Slots that it missed are skipped, or with `catch_up` made up for by one
-- run at once. A first run and a one-off have no later slot to wait for.
CREATE FUNCTION resumed_run_at(planned timestamptz, period_days int, has_run boolean, catch_up boolean, at timestamptz)
RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN planned > at THEN planned
    WHEN planned IS NULL OR catch_up OR NOT has_run OR period_days = 0 THEN at
    ELSE next_slot(planned, period_days, at)
  END
$$;

CREATE INDEX task_latest_of_source ON task (source_id, scheduled_at);
