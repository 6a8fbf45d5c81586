-- Reports that were accepted but cannot be counted, kept whole. Written by ingest/.

CREATE TABLE held_report (
  held_number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  queue text NOT NULL CHECK (queue IN ('quality', 'unassigned')),
  -- Null when the message was not a report at all.
  run_id text COLLATE "C",
  revision bigint,
  package_id text,
  source_type text,
  source_id text,
  reason_code text NOT NULL,
  detail text NOT NULL,
  message bytea NOT NULL,
  message_sha256 text NOT NULL,
  origin text NOT NULL,
  actor text NOT NULL,
  reason text,
  batch_id text,
  received_at timestamptz NOT NULL,
  -- So that a redelivery is held once.
  UNIQUE (queue, message_sha256)
);
CREATE INDEX held_report_by_queue ON held_report (queue, held_number);
