SELECT
  revision_number, package_id, business_day, before::text AS before, after::text AS after, cause, reason, actor,
  batch_id, run_ids, created_at
FROM day_revision
WHERE revision_number = ANY($1::text[]::bigint[])
