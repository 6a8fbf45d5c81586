-- Where each of these videos is, by the latest counting report that named a place. Writes give the facts' sort key.
SELECT asset_key, argMax(media_ref, (written_at, report_id)) AS latest_media_ref
FROM candidate_fact
WHERE (package_id, business_day, started_at, report_id) IN (
    SELECT package_id, toDate(started_at), started_at, report_id
    FROM write_fact
    WHERE asset_key IN {keys: Array(String)}
      AND report_id IN (
        SELECT report_id FROM run_current FINAL
        WHERE run_id IN (SELECT run_id FROM write_fact WHERE asset_key IN {keys: Array(String)})
      )
  )
  AND asset_key IN {keys: Array(String)} AND stages_passed = 4 AND media_ref != ''
GROUP BY asset_key
