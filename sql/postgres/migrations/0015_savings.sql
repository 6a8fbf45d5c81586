-- A package's savings read its recent tasks and its pauses, however long its past is.
CREATE INDEX task_by_package ON task (package_id, coalesce(closed_at, 'infinity'));
CREATE INDEX operation_audit_pauses ON operation_audit (package_id, action)
  WHERE action IN ('package.pause', 'package.resume', 'source.pause', 'source.auto_pause', 'source.resume');
CREATE INDEX frequency_event_by_hand ON frequency_event (package_id) WHERE reason_code = 'MANUAL';

-- With the id, the period that a source had at some time is one step into the index.
DROP INDEX frequency_event_by_source;
CREATE INDEX frequency_event_by_source ON frequency_event (source_id, created_at, frequency_event_id);
