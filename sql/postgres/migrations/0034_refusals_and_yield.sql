-- A platform that is refusing many accounts together. The row goes when they work again.
CREATE TABLE refusal_episode (
  platform text PRIMARY KEY,
  -- Null when it is not confined to some workers.
  worker_ids text[],
  refused_since timestamptz NOT NULL
);
CREATE INDEX task_of_accounts ON task (platform, task_id) WHERE source_type = 'account';

ALTER TABLE notification
  DROP CONSTRAINT notification_kind_check,
  ADD CONSTRAINT notification_kind_check CHECK (kind IN (
    'account_paused', 'package_needs_attention', 'quality_alert', 'reports_lost', 'tasks_failed', 'accounts_refused',
    'digest', 'alert'
  ));
UPDATE webhook SET kinds = kinds || 'accounts_refused'::text WHERE 'account_paused' = ANY (kinds);

-- Running totals of succeeded runs, for Prometheus.
CREATE TABLE platform_yield (
  platform text PRIMARY KEY,
  run_count bigint NOT NULL,
  empty_run_count bigint NOT NULL,
  candidate_count bigint NOT NULL,
  business_pass_count bigint NOT NULL,
  asset_write_count bigint NOT NULL
);
