-- $1 what reports call accounts, as JSON. Of two runs the one that started later wins, and within a run the revision.
INSERT INTO reported_account_name AS kept (account_id, name, entered_name, started_at, run_id, revision)
SELECT DISTINCT ON (account_id) account_id, name, account.account_name, started_at, run_id, revision
FROM (
  SELECT DISTINCT ON (source_id, run_id) *
  FROM json_to_recordset($1::text::json)
    AS given (source_id text, package_id text, name text, started_at timestamptz, run_id text, revision bigint)
  ORDER BY source_id, run_id, revision DESC
) given
-- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
CROSS JOIN LATERAL (
  SELECT account_id, account_name FROM subscription_account
  WHERE account_id = given.source_id AND package_id = given.package_id AND status = 'published'
  LIMIT 1
) account
ORDER BY account_id, started_at DESC, run_id COLLATE "C" DESC
ON CONFLICT (account_id) DO UPDATE SET
  name = excluded.name, entered_name = excluded.entered_name, run_id = excluded.run_id, revision = excluded.revision,
  started_at = greatest(excluded.started_at, kept.started_at)
WHERE CASE
  WHEN excluded.run_id = kept.run_id THEN excluded.revision > kept.revision
  ELSE (excluded.started_at, excluded.run_id) > (kept.started_at, kept.run_id)
END
