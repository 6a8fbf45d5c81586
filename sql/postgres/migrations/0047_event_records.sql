-- The few audit records that a chart shows as events. By time alone, they are found among those of every imported row.
CREATE INDEX operation_audit_events ON operation_audit (action, created_at) WHERE action IN (
  'package.pause', 'package.resume', 'source.pause', 'source.auto_pause', 'source.resume', 'source.delete',
  'platform.update', 'platform.hold', 'platform.release'
);
CREATE INDEX package_version_by_publish ON package_version (published_at);
