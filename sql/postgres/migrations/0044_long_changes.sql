-- Imports and publishes that are too large for one transaction. Written by catalog/changes/.

-- A row means that the change is decided: whoever meets it unfinished carries it out. A finished row stays for a
-- while, so that a reader can tell by the highest number whether a change began while it read.
CREATE TABLE long_change (
  change_id text COLLATE "C" PRIMARY KEY,
  package_ids text[] NOT NULL,
  decided_at timestamptz NOT NULL,
  is_finished boolean NOT NULL DEFAULT false,
  number bigint GENERATED ALWAYS AS IDENTITY
);
CREATE INDEX long_change_unfinished ON long_change (number) WHERE NOT is_finished;

-- What is left to do. A step is deleted in the transaction that carries it out.
CREATE TABLE long_change_step (
  change_id text COLLATE "C" NOT NULL,
  position int NOT NULL,
  -- Deflated JSON.
  packed bytea NOT NULL,
  PRIMARY KEY (change_id, position)
);
ALTER TABLE long_change_step ALTER packed SET STORAGE EXTERNAL;

ALTER TABLE job_failure
  DROP CONSTRAINT job_failure_job_check,
  ADD CHECK (job IN ('rebuild', 'retention', 'long_change'));
