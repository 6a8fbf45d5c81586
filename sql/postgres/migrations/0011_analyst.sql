-- A mirror finds its rows by one key, and a sealed day's has two columns.
CREATE FUNCTION sealed_day_id(package_id text, business_day date) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT package_id || '/' || (business_day - date '1970-01-01')::text
$$;
CREATE INDEX sealed_day_by_id ON sealed_day (sealed_day_id(package_id, business_day));

CREATE FUNCTION queue_sealed_day_for_mirror() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  changed sealed_day := CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
BEGIN
  INSERT INTO mirror_queue (mirror, keys)
  VALUES ('sealed_day', ARRAY[sealed_day_id(changed.package_id, changed.business_day)]);
  RETURN NULL;
END
$$;
CREATE TRIGGER mirror_on_change AFTER INSERT OR UPDATE OR DELETE ON sealed_day
  FOR EACH ROW EXECUTE FUNCTION queue_sealed_day_for_mirror();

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
