-- The backfill whose report settled the item. Undoing that backfill opens the item again.
ALTER TABLE held_report ADD COLUMN resolved_by_batch text;
CREATE INDEX held_report_by_resolving_batch ON held_report (resolved_by_batch) WHERE resolved_by_batch IS NOT NULL;
