ALTER TABLE notification
  DROP CONSTRAINT notification_kind_check,
  ADD CONSTRAINT notification_kind_check CHECK (kind IN (
    'account_paused', 'package_needs_attention', 'quality_alert', 'reports_lost', 'tasks_failed', 'digest', 'alert'
  ));
