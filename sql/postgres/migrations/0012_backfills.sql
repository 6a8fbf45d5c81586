-- Batches of past reports. Written by ingest/backfills/.

CREATE TABLE backfill_batch (
  batch_number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  batch_id text NOT NULL UNIQUE,
  status text NOT NULL CHECK (status IN ('loading', 'loaded', 'undoing', 'undone')),
  actor text NOT NULL,
  reason text,
  file_name text,
  file_sha256 text,
  -- The last line or row of the file that is in the log. An interrupted load goes on from here.
  position bigint NOT NULL DEFAULT 0,
  accepted_count bigint NOT NULL DEFAULT 0,
  created_at timestamptz NOT NULL,
  undone_by text,
  undo_reason text,
  undone_at timestamptz
);
CREATE INDEX backfill_batch_by_file ON backfill_batch (file_sha256);
CREATE INDEX backfill_batch_being_undone ON backfill_batch (batch_number) WHERE status = 'undoing';

CREATE INDEX IF NOT EXISTS held_report_by_batch ON held_report (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX day_revision_by_batch ON day_revision (batch_id) WHERE batch_id IS NOT NULL;
