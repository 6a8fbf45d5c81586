-- $1 package. What paused and resumed it, and switched its platforms, oldest first. Null leaves a thing as it was.
SELECT created_at AS at, action = 'package.pause' AS is_paused, NULL AS enabled_platforms, audit_id, 0 AS version_number
FROM operation_audit
WHERE package_id = $1 AND action IN ('package.pause', 'package.resume')
UNION ALL
SELECT published_at, NULL, enabled_platforms, NULL, version_number
FROM package_version
WHERE package_id = $1 AND published_at IS NOT NULL
ORDER BY at, audit_id, version_number
