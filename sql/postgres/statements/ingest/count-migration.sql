SELECT
  (SELECT count(*) FROM legacy_direction) AS direction_count,
  (SELECT count(*) FROM legacy_source) AS source_count,
  (SELECT package_required FROM legacy_switch) AS package_required,
  count(*) FILTER (WHERE status = 'open') AS unassigned_report_count,
  count(*) FILTER (WHERE status = 'dismissed') AS dismissed_report_count
FROM held_report
WHERE queue = 'unassigned'
