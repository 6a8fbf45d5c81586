-- What is kept of the system that packages replaced. Written by ingest/legacy/.

CREATE TABLE legacy_direction (
  direction_id text PRIMARY KEY,
  name text NOT NULL,
  package_id text NOT NULL UNIQUE
);

CREATE TABLE legacy_source (
  direction_id text NOT NULL REFERENCES legacy_direction,
  source_type text NOT NULL CHECK (source_type IN ('query', 'account')),
  legacy_id text NOT NULL,
  source_id text NOT NULL,
  -- Historical: no figure is grouped by it.
  entity text,
  PRIMARY KEY (direction_id, source_type, legacy_id)
);

CREATE FUNCTION refuse_legacy_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is read-only', TG_TABLE_NAME;
END $$;
CREATE TRIGGER read_only BEFORE UPDATE OR DELETE ON legacy_direction
  FOR EACH ROW EXECUTE FUNCTION refuse_legacy_change();
CREATE TRIGGER read_only BEFORE UPDATE OR DELETE ON legacy_source
  FOR EACH ROW EXECUTE FUNCTION refuse_legacy_change();

CREATE TABLE legacy_switch (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  package_required boolean NOT NULL
);
INSERT INTO legacy_switch (package_required) VALUES (false);
