-- A reader tells by the highest number whether a change began while it read, so finished rows need not stay.
ALTER TABLE long_change ADD number bigint GENERATED ALWAYS AS IDENTITY;
CREATE INDEX long_change_unfinished ON long_change (number) WHERE NOT is_finished;

ALTER TABLE job_failure
  DROP CONSTRAINT job_failure_job_check,
  ADD CHECK (job IN ('rebuild', 'retention', 'long_change'));
