-- How many live schedules of each kind a package has, so that counting them reads none. Triggers keep
-- it, in the transaction of the change. A kind may have several rows, so a reader sums them.
CREATE TABLE schedule_count (
  package_id text COLLATE "C" NOT NULL,
  platform text NOT NULL,
  source_type text NOT NULL,
  is_sample boolean NOT NULL,
  -- A one-off whose task failed is live, and is not leased again.
  has_failed boolean NOT NULL,
  size int NOT NULL
);
CREATE INDEX schedule_count_by_package ON schedule_count (package_id);

CREATE FUNCTION count_schedules() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  added schedule_count[] := '{}';
  removed schedule_count[] := '{}';
BEGIN
  IF TG_OP <> 'DELETE' THEN
    added := ARRAY(
      SELECT (package_id, platform, source_type, is_sample, status = 'error', count(*))::schedule_count FROM new_rows
      WHERE enabled AND status IN ('pending', 'active', 'error')
      GROUP BY package_id, platform, source_type, is_sample, status = 'error' ORDER BY 1
    );
  END IF;
  IF TG_OP <> 'INSERT' THEN
    removed := ARRAY(
      SELECT (package_id, platform, source_type, is_sample, status = 'error', count(*))::schedule_count FROM old_rows
      WHERE enabled AND status IN ('pending', 'active', 'error')
      GROUP BY package_id, platform, source_type, is_sample, status = 'error' ORDER BY 1
    );
  END IF;
  -- As for nearly every lease and report.
  IF added = removed THEN RETURN NULL; END IF;

  -- A report must not wait for a publish of its package, so rows that another change holds are left for a later one to merge.
  WITH earlier AS (
    DELETE FROM schedule_count
    WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM schedule_count
      WHERE package_id = ANY (ARRAY(SELECT package_id FROM unnest(added || removed))) FOR UPDATE SKIP LOCKED
    ))
    RETURNING *
  )
  INSERT INTO schedule_count
  SELECT package_id, platform, source_type, is_sample, has_failed, sum(size * sign)
  FROM (
    SELECT *, 1 AS sign FROM earlier UNION ALL SELECT *, 1 FROM unnest(added) UNION ALL SELECT *, -1 FROM unnest(removed)
  ) parts
  GROUP BY package_id, platform, source_type, is_sample, has_failed HAVING sum(size * sign) <> 0;
  RETURN NULL;
END
$$;

CREATE TRIGGER count_on_insert AFTER INSERT ON schedule_policy REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_schedules();
CREATE TRIGGER count_on_update AFTER UPDATE ON schedule_policy REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_schedules();
CREATE TRIGGER count_on_delete AFTER DELETE ON schedule_policy REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_schedules();

-- After the triggers, whose creation shuts out other writers until this commits.
INSERT INTO schedule_count
SELECT package_id, platform, source_type, is_sample, status = 'error', count(*) FROM schedule_policy
WHERE enabled AND status IN ('pending', 'active', 'error')
GROUP BY package_id, platform, source_type, is_sample, status = 'error';
