ALTER TABLE held_report
  -- Every backfill that brought it and still stands. An item that only undone ones brought keeps the last of them.
  ADD COLUMN batch_ids text[] NOT NULL DEFAULT '{}',
  -- The values behind `detail`, so that a page can word it in its reader's language.
  ADD COLUMN facts jsonb NOT NULL DEFAULT '{}',
  -- The warehouse holds it under the source of an assignment.
  ADD COLUMN is_placed boolean NOT NULL DEFAULT false,
  -- False for a revision that followed its run's assignment and never waited. It is kept in case that is taken back.
  ADD COLUMN is_listed boolean NOT NULL DEFAULT true,
  DROP CONSTRAINT held_report_status_check,
  ADD CHECK (status IN ('open', 'resolved', 'dismissed', 'undone')),
  DROP CONSTRAINT held_report_message_sha256_key;

-- Both are set while an assignment is being taken back. It then places nothing.
ALTER TABLE run_assignment ADD COLUMN withdrawn_by text, ADD COLUMN withdrawal_reason text;
CREATE INDEX run_assignment_being_withdrawn ON run_assignment (run_id) WHERE withdrawn_by IS NOT NULL;

UPDATE held_report SET batch_ids = ARRAY[batch_id] WHERE batch_id IS NOT NULL;
-- An item knew only its latest batch. The first is the load that was audited at the moment of its receipt.
UPDATE held_report h SET batch_ids = array_prepend(b.batch_id, CASE WHEN latest.status <> 'undone' THEN h.batch_ids END),
  batch_id = CASE WHEN latest.status = 'undone' THEN b.batch_id ELSE h.batch_id END
FROM backfill_batch latest, backfill_batch b JOIN operation_audit a ON a.batch_id = b.batch_id
WHERE latest.batch_id = h.batch_id AND b.batch_number < latest.batch_number AND b.status <> 'undone'
  AND h.status <> 'resolved' AND a.action = 'backfill.load' AND (a.created_at, a.actor) = (h.received_at, h.actor);
UPDATE held_report SET status = 'undone', resolved_by_batch = NULL
WHERE batch_id IN (SELECT batch_id FROM backfill_batch WHERE status = 'undone');
UPDATE held_report SET is_placed = true
WHERE status = 'resolved' AND run_id IN (SELECT run_id FROM run_assignment)
  AND (queue = 'unassigned' OR reason_code IN ('LEASED_TO_OTHER_SOURCE', 'STARTS_IN_FUTURE'));
DELETE FROM run_assignment a
WHERE NOT EXISTS (SELECT FROM held_report h WHERE h.run_id = a.run_id AND h.status <> 'undone');

-- A redelivery is held once, but a file that is loaded again after its undo starts afresh.
CREATE UNIQUE INDEX held_report_by_message ON held_report (message_sha256) WHERE status <> 'undone';
DROP INDEX held_report_by_batch;
CREATE INDEX held_report_by_batch ON held_report USING gin (batch_ids);
