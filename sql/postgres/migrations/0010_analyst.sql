-- A mirror finds its rows by one column. The day is a number here because a date's text depends on settings.
ALTER TABLE sealed_day ADD COLUMN sealed_day_id text COLLATE "C" UNIQUE
  GENERATED ALWAYS AS (package_id || '/' || (business_day - date '1970-01-01')::text) STORED;

CALL mirror_changes_of('sealed_day', 'sealed_day', 'sealed_day_id');
CALL mirror_changes_of('day_revision', 'day_revision', 'revision_number');
CALL mirror_changes_of('legacy_direction', 'direction', 'direction_id');

CREATE TABLE saved_query (
  saved_query_id text COLLATE "C" PRIMARY KEY,
  -- A user's id, or a token's name.
  owner_key text NOT NULL,
  owner text NOT NULL,
  name text NOT NULL,
  description text NOT NULL,
  query text NOT NULL,
  is_shared boolean NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL
);
