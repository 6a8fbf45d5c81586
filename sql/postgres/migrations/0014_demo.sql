-- The demo's progress. No row means no demo. Written by demo/.
CREATE TABLE demo (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  status text NOT NULL CHECK (status IN ('loading', 'running', 'removing')),
  seed int NOT NULL,
  total_days int NOT NULL,
  loaded_days int NOT NULL DEFAULT 0,
  -- Day 0 of the story, where its history ends.
  requested_at timestamptz NOT NULL
);

-- Packages whose past is still being written. Their days are not sealed, revised or judged. Written by warehouse/.
CREATE TABLE open_history (package_id text COLLATE "C" PRIMARY KEY);

-- A sample package is removed without a trace, its versions included.
CREATE OR REPLACE FUNCTION refuse_change_of_published_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' AND EXISTS (SELECT FROM strategy_package WHERE package_id = OLD.package_id AND is_sample) THEN
    RETURN OLD;
  END IF;
  RAISE EXCEPTION 'A published version is immutable' USING ERRCODE = 'integrity_constraint_violation';
END
$$;
