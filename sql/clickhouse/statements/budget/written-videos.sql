-- The videos that each source of a package wrote in a range. Facts need no FINAL: a repeated row only repeats a video.
-- A video is its 64-bit hash: among a million, two are mistaken for one with odds of 1 in 37 million.
SELECT source_id, groupArray(cityHash64(asset_key)) AS videos
FROM candidate_fact
WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date} AND stages_passed = 4
  AND report_id IN (
    SELECT report_id FROM run_total FINAL
    WHERE package_id = {package: String} AND business_day BETWEEN {from: Date} AND {to: Date}
      AND run_count > 0 AND asset_write_count > 0 AND NOT is_counts_only
  )
GROUP BY source_id
ORDER BY source_id
-- The conditions rule few rows out, so reading them in steps of their own would cost more than it saves.
SETTINGS optimize_move_to_prewhere = 0
