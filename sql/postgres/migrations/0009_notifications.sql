-- The inbox and its webhooks. Written by catalog/notifications.

CREATE TABLE notification (
  notification_id text COLLATE "C" PRIMARY KEY,
  kind text NOT NULL CHECK (kind IN ('account_paused', 'package_needs_attention', 'quality_alert')),
  -- No foreign key: checking it would wait for whoever has locked the package.
  package_id text COLLATE "C",
  data jsonb NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL
);
CREATE INDEX notification_by_time ON notification (created_at);

CREATE TABLE notification_read (
  user_id text NOT NULL REFERENCES app_user ON DELETE CASCADE,
  notification_id text COLLATE "C" NOT NULL REFERENCES notification ON DELETE CASCADE,
  PRIMARY KEY (notification_id, user_id)
);

CREATE TABLE webhook (
  webhook_id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  format text NOT NULL CHECK (format IN ('generic', 'feishu', 'slack')),
  language text NOT NULL,
  kinds text[] NOT NULL,
  is_enabled boolean NOT NULL,
  -- Both are needed to send, so neither can be a hash. The API returns neither.
  url text NOT NULL,
  secret text,
  created_at timestamptz NOT NULL
);

-- The outbox, and afterwards the history.
CREATE TABLE webhook_delivery (
  delivery_id text COLLATE "C" PRIMARY KEY,
  -- No foreign key: deleting a webhook must not fail the transaction that is raising a notification.
  webhook_id text COLLATE "C" NOT NULL,
  -- Null for a test message.
  notification_id text COLLATE "C",
  status text NOT NULL CHECK (status IN ('pending', 'delivered', 'failed')),
  attempts int NOT NULL DEFAULT 0,
  next_attempt_at timestamptz,
  last_attempt_at timestamptz,
  http_status int,
  error text,
  created_at timestamptz NOT NULL
);
CREATE INDEX webhook_delivery_due ON webhook_delivery (webhook_id, next_attempt_at) WHERE status = 'pending';
CREATE INDEX webhook_delivery_history ON webhook_delivery (webhook_id, delivery_id);

-- For searching the audit log.
CREATE INDEX operation_audit_by_source ON operation_audit (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX operation_audit_by_batch ON operation_audit (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX operation_audit_by_action ON operation_audit (action);
CREATE INDEX operation_audit_by_actor ON operation_audit (lower(actor));
CREATE INDEX operation_audit_by_time ON operation_audit (created_at);
