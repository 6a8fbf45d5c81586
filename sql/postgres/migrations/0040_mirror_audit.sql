CALL mirror_changes_of('operation_audit', 'audit', 'audit_id');

-- The records so far.
INSERT INTO mirror_queue (mirror, keys)
SELECT 'audit', array_agg(audit_id)
FROM (SELECT audit_id, (row_number() OVER (ORDER BY audit_id) - 1) / 1000 AS chunk FROM operation_audit) AS numbered
GROUP BY chunk
ORDER BY chunk;
