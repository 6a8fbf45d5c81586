-- What the swapped reports add to each day and take from it, primaries aside. It mirrors fold/5-total-runs.sql.
SELECT
  package_id,
  toDate(started_at) AS business_day,
  sum(sign) AS run_count,
  sum(sign * r.candidate_count) AS candidate_count,
  sum(sign * ifNull(r.canonical_count, 0)) AS canonical_count,
  sum(sign * ifNull(r.business_pass_count, 0)) AS business_pass_count,
  sum(sign * ifNull(r.download_success_count, 0)) AS download_success_count,
  sum(sign * r.asset_write_count) AS asset_write_count,
  sum(sign * r.download_pending_count) AS download_pending_count,
  sum(sign * is_counts_only * r.asset_write_count) AS undeduplicated_count,
  undeduplicated_count AS ingested_count,
  sumIf(sign, r.canonical_count IS NULL) AS canonical_gaps,
  sumIf(sign, r.business_pass_count IS NULL) AS business_pass_gaps,
  sumIf(sign, r.download_success_count IS NULL) AS download_success_gaps
FROM preview_report AS r
WHERE preview_id = {comparison: String} AND status != 'voided'
GROUP BY package_id, business_day
