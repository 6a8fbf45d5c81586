-- Leases are copied into ClickHouse, so that a run without a report can be listed and counted beside the others.
CALL mirror_changes_of('run_lease', 'lease', 'run_id');

-- A renewal is the commonest change, and alters nothing in the copy.
CREATE FUNCTION queue_leases_for_mirror() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO mirror_queue (mirror, keys)
  SELECT 'lease', array_agg(run_id)
  FROM (
    SELECT run_id, (row_number() OVER () - 1) / 1000 AS chunk
    FROM (SELECT run_id, outcome, revision FROM changed EXCEPT SELECT run_id, outcome, revision FROM former) AS differing
  ) AS numbered
  GROUP BY chunk;
  RETURN NULL;
END
$$;
DROP TRIGGER mirror_on_update ON run_lease;
CREATE TRIGGER mirror_on_update AFTER UPDATE ON run_lease REFERENCING OLD TABLE AS former NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION queue_leases_for_mirror();

-- The leases so far, the latest first.
INSERT INTO mirror_queue (mirror, keys)
SELECT 'lease', array_agg(run_id)
FROM (SELECT run_id, (row_number() OVER (ORDER BY run_id DESC) - 1) / 1000 AS chunk FROM run_lease) AS numbered
GROUP BY chunk
ORDER BY chunk;
