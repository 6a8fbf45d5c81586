-- What the retention of tasks leaves behind. Written by scheduler/.

CREATE TABLE task_expiry (
  -- The first day that the last whole pass kept.
  finished_before date,
  -- No lease with a greater id has been deleted.
  last_run_id text COLLATE "C" NOT NULL
);
INSERT INTO task_expiry VALUES (NULL, '');

-- The recurring tasks that were deleted, as savings count them. Each time is the start of a business day.
CREATE TABLE expired_task_count (
  package_id text COLLATE "C" NOT NULL,
  closed_on timestamptz NOT NULL,
  platform text NOT NULL,
  due_on timestamptz NOT NULL,
  started_on timestamptz NOT NULL,
  task_count int NOT NULL,
  PRIMARY KEY (package_id, closed_on, platform, due_on, started_on)
);

-- An expired lease keeps its copy in ClickHouse, which the lists of runs and their figures read.
DROP TRIGGER mirror_on_delete ON run_lease;
CREATE TRIGGER mirror_on_delete AFTER DELETE ON run_lease REFERENCING OLD TABLE AS changed
  FOR EACH STATEMENT WHEN (current_setting('crawlbook.keeps_copies', true) IS DISTINCT FROM 'on')
  EXECUTE FUNCTION queue_for_mirror('lease', 'run_id');
