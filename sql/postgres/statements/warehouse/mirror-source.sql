SELECT
  s.source_id, s.source_type, s.package_id, s.platform, s.label, s.account_url, s.origin, s.category_l1, s.category_l2,
  s.category_l3, s.version_id, s.status AS identity_status, s.created_at, s.deleted_at,
  p.schedule_policy_id, p.priority, p.status, p.previous_schedule_period, p.schedule_period, p.next_run_at,
  p.rule_version, p.enabled, p.consecutive_low_yield_runs, p.completed_at, p.idempotency_key
FROM source s
JOIN schedule_policy p USING (source_id)
WHERE s.source_id = ANY($1::text[]) AND p.source_id = ANY($1::text[])
