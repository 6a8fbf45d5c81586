INSERT INTO asset_primary (asset_key, package_id, run_id, report_id, candidate_id, is_first_in_library, version)
SELECT asset_key, package_id, run_id, report_id, candidate_id, is_first_in_library, version
FROM fold_primary_change
WHERE version > {watermark: UInt64}
