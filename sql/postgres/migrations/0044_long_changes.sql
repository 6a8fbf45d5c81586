-- Imports and publishes that are too large for one transaction. Written by catalog/changes/.

-- A row means that the change is decided: whoever meets it unfinished carries it out. Finished rows stay, so that a
-- reader can tell by their number whether a change began while it read.
CREATE TABLE long_change (
  change_id text COLLATE "C" PRIMARY KEY,
  package_ids text[] NOT NULL,
  decided_at timestamptz NOT NULL,
  is_finished boolean NOT NULL DEFAULT false
);

-- What is left to do. A step is deleted in the transaction that carries it out.
CREATE TABLE long_change_step (
  change_id text COLLATE "C" NOT NULL,
  position int NOT NULL,
  -- Deflated JSON.
  packed bytea NOT NULL,
  PRIMARY KEY (change_id, position)
);
ALTER TABLE long_change_step ALTER packed SET STORAGE EXTERNAL;
