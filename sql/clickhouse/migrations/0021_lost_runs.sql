-- A run whose lease ran out has failed, unless a report of it has ended it or has come since.
-- warehouse/read/leased-runs.ts has the same rule. The lease's columns are NULL for a run that was never leased,
-- whatever join_use_nulls says.
CREATE OR REPLACE VIEW task_run AS
SELECT
  r.run_id AS run_id, revision, nullIf(r.task_id, '') AS task_id,
  nullIf(s.schedule_policy_id, '') AS schedule_policy_id, package_id, version_id, source_type,
  r.source_id AS source_id, platform, business_day, scheduled_at, started_at,
  if(r.status = 'filtered' AND ifNull(r.received_at < l.expired_at, false), l.expired_at, r.finished_at) AS finished_at,
  if(r.status = 'filtered' AND ifNull(r.received_at < l.expired_at, false), 'failed', r.status) AS status,
  r.candidate_count AS candidate_count,
  if(canonical_gaps > 0, NULL, r.canonical_count) AS canonical_count,
  if(business_pass_gaps > 0, NULL, r.business_pass_count) AS business_pass_count,
  if(download_success_gaps > 0, NULL, r.download_success_count) AS download_success_count,
  r.asset_write_count AS asset_write_count, r.ingested_count AS ingested_count,
  r.download_pending_count AS download_pending_count, r.undeduplicated_count AS undeduplicated_count,
  r.asset_write_count / nullIf(r.candidate_count, 0) AS write_rate,
  is_counts_only, schedule_period_before, coalesce(e.new_period, schedule_period_before) AS schedule_period_after,
  if(r.status = 'filtered' AND ifNull(r.received_at < l.expired_at, false), 'LEASE_EXPIRED', nullIf(r.error_code, ''))
    AS error_code,
  retry_count, received_at, error_message, log_url, ifNull(n.is_capped, false) AS is_listing_capped,
  l.worker AS worker_id, l.number AS attempt, l.ending AS lease_outcome, true AS is_reported
FROM run_total AS r FINAL
LEFT JOIN (SELECT source_id, schedule_policy_id FROM mirror_source FINAL) AS s ON s.source_id = r.source_id
LEFT JOIN (
  SELECT run_id, toNullable(argMin(new_schedule_period, created_at)) AS new_period
  FROM mirror_frequency_event FINAL
  GROUP BY run_id
) AS e ON e.run_id = r.run_id
LEFT JOIN (
  SELECT report_id, any(said.error_message) AS error_message, any(said.log_url) AS log_url,
    any(said.is_listing_capped) AS is_capped
  FROM report AS said
  WHERE (said.error_message IS NOT NULL OR said.log_url IS NOT NULL OR said.is_listing_capped)
    AND batch_id NOT IN (SELECT batch_id FROM undone_batch)
  GROUP BY report_id
) AS n ON n.report_id = r.report_id
LEFT JOIN (
  SELECT run_id, toNullable(worker_id) AS worker, toNullable(attempt) AS number, toNullable(outcome) AS ending,
    if(outcome = 'expired', ended_at, NULL) AS expired_at
  FROM mirror_lease FINAL
) AS l ON l.run_id = r.run_id
WHERE run_count > 0
UNION ALL
SELECT
  l.run_id, 0, task_id, nullIf(s.schedule_policy_id, ''), package_id, version_id, source_type, l.source_id, platform,
  toDate(leased_at), scheduled_at, leased_at, ended_at, 'failed', 0, NULL, NULL, NULL, 0, 0, 0, 0, NULL, false,
  schedule_period_before, schedule_period_before, error_code, retry_count, assumeNotNull(ended_at), NULL, NULL,
  false, worker_id, attempt, outcome, false
FROM mirror_lease AS l FINAL
LEFT JOIN (SELECT source_id, schedule_policy_id FROM mirror_source FINAL) AS s ON s.source_id = l.source_id
WHERE outcome = 'expired'
  AND l.run_id NOT IN (
    SELECT run_id FROM run_current FINAL
    WHERE report_id != 0 AND run_id IN (SELECT run_id FROM mirror_lease WHERE outcome = 'expired')
  );
