-- What the readers of a Kafka topic have handled, and what Kafka dropped before they could. Written by storage/kafka-places.

-- Kafka forgets a group's offsets when the topic is deleted or the group is idle for a week: just when they are needed.
CREATE TABLE log_place (
  topic text NOT NULL,
  reader text NOT NULL,
  partition int NOT NULL,
  -- Every message before this one was handled, or is in a gap.
  next_offset bigint NOT NULL,
  -- Of the message just before next_offset, if it was read.
  fingerprint text,
  last_message_at timestamptz,
  PRIMARY KEY (topic, reader, partition)
);

CREATE TABLE log_gap (
  log_gap_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  topic text NOT NULL,
  reader text NOT NULL,
  partition int NOT NULL,
  cause text NOT NULL CHECK (cause IN ('EXPIRED', 'REPLACED')),
  first_offset bigint NOT NULL,
  -- Null when nothing is left to tell where the partition ended.
  last_offset bigint,
  last_message_at timestamptz,
  found_at timestamptz NOT NULL
);

ALTER TABLE notification DROP CONSTRAINT notification_kind_check,
  ADD CONSTRAINT notification_kind_check
  CHECK (kind IN ('account_paused', 'package_needs_attention', 'quality_alert', 'reports_lost'));
-- Whoever is told of reports that were held back wants to know of those that were lost.
UPDATE webhook SET kinds = kinds || 'reports_lost'::text WHERE 'quality_alert' = ANY (kinds);
