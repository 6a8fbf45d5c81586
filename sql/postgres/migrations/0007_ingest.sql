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
  status text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'resolved', 'dismissed')),
  -- The last thing that an engineer did with it.
  handled_by text,
  handled_at timestamptz,
  note text,
  -- So that a redelivery is held once.
  UNIQUE (message_sha256)
);
CREATE INDEX held_report_by_queue ON held_report (queue, status, held_number);
CREATE INDEX held_report_by_run ON held_report (run_id);

-- Where an engineer placed a run. It applies from this revision on, to those that cannot be placed by what they say.
CREATE TABLE run_assignment (
  run_id text COLLATE "C" NOT NULL,
  revision bigint NOT NULL,
  source_id text NOT NULL,
  PRIMARY KEY (run_id, revision)
);
