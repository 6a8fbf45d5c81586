-- Set when an operator reopens a completed package, which then stays open until it publishes a source to run.
ALTER TABLE strategy_package ADD COLUMN is_kept_open boolean NOT NULL DEFAULT false;

-- An operator had paused it when it was deleted, so a restored version brings it back paused.
ALTER TABLE schedule_policy ADD COLUMN ended_paused boolean NOT NULL DEFAULT false;

-- When it last stopped being leasable, by a pause of its own or its package's, or by its platform being switched off.
ALTER TABLE schedule_policy ADD COLUMN held_at timestamptz;

-- When a source that was held back runs next. A run that was due by `held_at` is still owed. Slots that came later are
-- skipped, or with `catch_up` made up for by one run at once. A first run and a one-off have no later slot to wait for.
DROP FUNCTION resumed_run_at;
CREATE FUNCTION resumed_run_at(
  planned timestamptz, period_days int, has_run boolean, held_at timestamptz, catch_up boolean, at timestamptz
) RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN planned > at THEN planned
    WHEN planned IS NULL OR catch_up OR NOT has_run OR period_days = 0 THEN at
    WHEN planned <= held_at THEN planned
    ELSE next_slot(planned, period_days, at)
  END
$$;
