CREATE OR REPLACE VIEW source_overlap AS
SELECT package_id, source_id, count() AS written_count, countIf(length(writers) = 1) AS exclusive_count
FROM (
  SELECT package_id, arrayDistinct(groupArray(source_id)) AS writers
  FROM write_fact
  WHERE report_id IN (SELECT report_id FROM run_current FINAL)
  GROUP BY asset_key, package_id
)
ARRAY JOIN writers AS source_id
GROUP BY package_id, source_id;
