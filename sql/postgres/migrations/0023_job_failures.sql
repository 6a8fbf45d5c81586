-- A row for each maintenance job whose latest attempt failed, so that every process can show it.
CREATE TABLE job_failure (
  job text PRIMARY KEY CHECK (job IN ('rebuild', 'retention')),
  message text NOT NULL,
  attempt_count integer NOT NULL,
  failing_since timestamptz NOT NULL
);
