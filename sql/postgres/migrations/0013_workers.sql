-- Sample sources wait in lanes of their own, so that neither kind of lease reads past the other's backlog.
ALTER TABLE schedule_policy ADD COLUMN is_sample boolean NOT NULL DEFAULT false;
UPDATE schedule_policy SET is_sample = true WHERE package_id IN (SELECT package_id FROM strategy_package WHERE is_sample);

DROP INDEX schedule_policy_queue, schedule_policy_retries;
CREATE INDEX schedule_policy_queue ON schedule_policy (platform, source_type, priority, is_sample, leasable_at, source_id)
  WHERE enabled AND status IN ('pending', 'active') AND leasable_at IS NOT NULL AND open_task_id IS NULL;
CREATE INDEX schedule_policy_retries ON schedule_policy (platform, source_type, priority, is_sample, leasable_at, source_id)
  WHERE enabled AND status IN ('pending', 'active') AND leasable_at IS NOT NULL AND open_task_id IS NOT NULL;

-- Attempts that their worker handed back, which use up no retry.
ALTER TABLE task ADD COLUMN released_attempts int NOT NULL DEFAULT 0;
-- The rows that exist meet the narrower check, so they need not be read.
ALTER TABLE run_lease DROP CONSTRAINT run_lease_outcome_check,
  ADD CONSTRAINT run_lease_outcome_check
    CHECK (outcome IN ('succeeded', 'failed', 'expired', 'cancelled', 'released')) NOT VALID;

-- The kinds of task that some worker asked for in the last 15 minutes. A busy worker asks for nothing, so for one that
-- holds a lease the 15 minutes are those before it took the lease.
CREATE FUNCTION served_kinds(at timestamptz) RETURNS TABLE (platform text, source_type text) LANGUAGE sql STABLE AS $$
  SELECT DISTINCT lane.platform, lane.source_type
  FROM worker_lane lane
  LEFT JOIN (
    SELECT worker_id, min(leased_at) AS since FROM run_lease
    WHERE outcome IS NULL AND lease_expires_at > at
    GROUP BY worker_id
  ) busy USING (worker_id)
  WHERE lane.last_seen_at > least(at, busy.since) - interval '15 minutes'
$$;

-- What its platform calls an account. Written by catalog/, apart from subscription_account: it is not versioned, and a
-- report must not wait for the rows of a package that is being published.
CREATE TABLE reported_account_name (
  account_id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  -- The entered name that it stands in for. Once an operator publishes another, that shows until the next report.
  entered_name text NOT NULL,
  -- The report that it came from.
  started_at timestamptz NOT NULL,
  run_id text COLLATE "C" NOT NULL,
  revision bigint NOT NULL
);
CALL mirror_changes_of('reported_account_name', 'source', 'account_id');

-- `label` is the name to show, and `account_name` the one that was entered.
CREATE OR REPLACE VIEW source AS
SELECT query_id AS source_id, 'query' AS source_type, package_id, platform, query_text AS label, query_text,
  NULL AS account_url, NULL AS account_name, origin, source_key, category_l1, category_l2, category_l3, version_id,
  status, created_at, deleted_at, copied_from_source_id, replaces_source_id, draft_changes, draft_source_key,
  draft_removal
FROM crawl_query
UNION ALL
SELECT account_id, 'account', package_id, platform,
  coalesce(
    (SELECT name FROM reported_account_name WHERE account_id = a.account_id AND entered_name = a.account_name),
    account_name
  ),
  NULL, account_url, account_name, NULL, source_key, category_l1, category_l2, category_l3, version_id,
  status, created_at, deleted_at, copied_from_source_id, replaces_source_id, draft_changes, draft_source_key,
  draft_removal
FROM subscription_account a;
