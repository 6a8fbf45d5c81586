-- One pass over the runs of each source. The two counts are of the days from `compared_from` on.
-- The streak is its succeeded runs since it last ingested anything. One that lost a download says nothing of supply.
SELECT source_id, succeeded_run_count, uncompared_write_count,
  if(length(streak) < {fewest_runs: UInt32}, [],
    [(length(streak), arrayMin(run -> run.2, streak), arraySum(run -> run.3, streak))]
  )::Array(Tuple(run_count UInt64, since Date, candidate_count UInt64)) AS barren_streaks
FROM (
  SELECT source_id,
    countIf(business_day >= {compared_from: Date} AND status = 'succeeded' AND NOT is_counts_only) AS succeeded_run_count,
    sumIf(undeduplicated_count, business_day >= {compared_from: Date}) AS uncompared_write_count,
    maxIf(started_at, ingested_count > 0) AS last_ingest,
    groupArrayIf(
      (started_at, business_day, candidate_count),
      status = 'succeeded' AND ingested_count = 0 AND business_pass_count <= asset_write_count
    ) AS runs,
    arrayFilter(run -> run.1 > last_ingest, runs) AS streak
  FROM run_total FINAL
  WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND run_count > 0
  GROUP BY source_id
)
SETTINGS max_threads = 1, output_format_json_named_tuples_as_objects = 1
