-- A digest or an alert.
CREATE TABLE subscription (
  subscription_id text COLLATE "C" PRIMARY KEY,
  owner_user_id text NOT NULL REFERENCES app_user ON DELETE CASCADE,
  name text NOT NULL,
  rule jsonb NOT NULL,
  hour int NOT NULL,
  language text NOT NULL,
  addresses text[] NOT NULL,
  -- One that has been deleted, or no longer takes this kind, is passed over.
  webhook_ids text[] NOT NULL,
  is_paused boolean NOT NULL,
  -- Rises with every change and every check, so that only one server can record a check, and none an outdated one.
  revision int NOT NULL DEFAULT 0,
  due_at timestamptz NOT NULL,
  checked_at timestamptz,
  -- The last day of the period that was last checked.
  checked_through date,
  -- What an alert's last check found.
  reading jsonb,
  -- Set from when an alert fires until it recovers.
  episode jsonb,
  created_at timestamptz NOT NULL
);
CREATE INDEX subscription_by_owner ON subscription (owner_user_id);

ALTER TABLE notification
  ADD COLUMN subscription_id text COLLATE "C" REFERENCES subscription ON DELETE SET NULL,
  -- The only user who sees it. Null for those that go by role and by package.
  ADD COLUMN user_id text REFERENCES app_user ON DELETE CASCADE,
  DROP CONSTRAINT notification_kind_check,
  ADD CONSTRAINT notification_kind_check
    CHECK (kind IN ('account_paused', 'package_needs_attention', 'quality_alert', 'reports_lost', 'digest', 'alert'));
CREATE INDEX notification_by_subscription ON notification (subscription_id, notification_id)
  WHERE subscription_id IS NOT NULL;

-- A delivery now goes either to a webhook, or to an e-mail address in a language.
ALTER TABLE webhook_delivery RENAME TO delivery;
ALTER TABLE delivery
  ALTER COLUMN webhook_id DROP NOT NULL,
  ADD COLUMN address text,
  ADD COLUMN language text,
  ADD CONSTRAINT delivery_destination CHECK ((webhook_id IS NULL) = (address IS NOT NULL AND language IS NOT NULL));
CREATE INDEX delivery_by_notification ON delivery (notification_id);
