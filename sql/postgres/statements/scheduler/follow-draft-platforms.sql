-- $1 package. A draft source's platform may have been edited since its schedule was made.
UPDATE schedule_policy policy SET platform = source.platform
FROM source
WHERE policy.package_id = $1 AND policy.status = 'draft'
  AND source.package_id = $1 AND source.source_id = policy.source_id AND source.platform <> policy.platform
