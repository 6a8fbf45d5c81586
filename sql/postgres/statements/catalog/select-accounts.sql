-- In the order of import. $2 is the account after which the page starts; $3, if not null, picks some by id.
SELECT 'account' AS source_type, a.account_id AS source_id, a.account_id, a.package_id, a.account_url,
  coalesce(
    (SELECT name FROM reported_account_name WHERE account_id = a.account_id AND entered_name = a.account_name),
    a.account_name
  ) AS account_name,
  substr(a.source_key, length(a.platform) + 2) AS handle, a.platform,
  a.category_l1, a.category_l2, a.category_l3, a.created_at,
  s.priority, s.schedule_period, s.status, s.next_run_at, s.consecutive_low_yield_runs,
  s.is_period_locked, s.paused_reason,
  a.copied_from_source_id, a.replaces_source_id, a.draft_changes, a.draft_removal
FROM subscription_account a
JOIN schedule_policy s ON s.source_id = a.account_id
WHERE ($1::text IS NULL OR a.package_id = $1) AND a.deleted_at IS NULL AND a.account_id > $2
  AND ($3::text[] IS NULL OR a.account_id = ANY ($3))
ORDER BY a.account_id
LIMIT $4
