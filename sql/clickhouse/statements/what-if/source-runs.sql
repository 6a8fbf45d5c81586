-- One row for each source that ran in the range. A run's time is its scheduled one plus the whole days that it was
-- late, so that the minutes for which it queued do not read as a change of period.
WITH
  toUnixTimestamp64Milli(started_at) AS started,
  least(started, ifNull(toUnixTimestamp64Milli(scheduled_at), started)) AS scheduled,
  started - (started - scheduled) % 86400000 AS ran_at,
  business_day BETWEEN {from: Date} AND {to: Date} AS is_in_range,
  status = 'succeeded' AS has_succeeded
SELECT source_id,
  -- In the order of `PackedRun`.
  arraySort(groupArrayIf([
    ran_at, has_succeeded, ifNull(toInt64(schedule_period_before), -1), candidate_count,
    if(canonical_gaps > 0, 0, greatest(0, canonical_count - business_pass_count)),
    if(has_succeeded, business_pass_count, asset_write_count), ingested_count
  ], is_in_range)) AS runs,
  countIf(is_in_range AND has_succeeded AND business_pass_gaps > 0) AS unjudged_count,
  maxOrNullIf(ran_at, business_day < {from: Date} AND has_succeeded) AS previous_run_at,
  argMinIf(schedule_period_before, started, business_day > {to: Date}) AS next_run_period
FROM run_total FINAL
WHERE package_id = {package_id: String} AND business_day >= {look_back_to: Date} AND run_count > 0
GROUP BY source_id
HAVING notEmpty(runs)
ORDER BY source_id
