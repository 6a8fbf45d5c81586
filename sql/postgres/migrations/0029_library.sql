-- How far the library has followed the figures and the blocks. Written by warehouse/write/library.ts.

CREATE TABLE library_state (
  -- The videos of every fold up to this version have been queued.
  mark bigint NOT NULL DEFAULT 0,
  -- Every video is to be queued: at first, for the reports that are already stored, and after a rebuild.
  needs_sweep boolean NOT NULL DEFAULT true,
  -- How often the blocks have changed, how many of those times the feed has heard of, and the version at which it last did.
  block_changes bigint NOT NULL DEFAULT 0,
  announced_block_changes bigint NOT NULL DEFAULT 0,
  announced_blocks_version bigint NOT NULL DEFAULT 0,
  -- The last draft that was accepted, and the last whose rows are all in the library and the feed.
  accepted_version bigint NOT NULL DEFAULT 0,
  accepted_stamp bigint NOT NULL DEFAULT 0,
  accepted_at timestamptz,
  published_version bigint NOT NULL DEFAULT 0,
  queued_at timestamptz
);
INSERT INTO library_state DEFAULT VALUES;

-- The portions of library_stale, in ClickHouse, that are yet to be recomputed.
CREATE TABLE library_queue (
  version bigint NOT NULL,
  portion int NOT NULL,
  -- Its rows are written even where their digests are the same, which mends damaged ones.
  is_sweep boolean NOT NULL,
  PRIMARY KEY (version, portion)
);

CREATE FUNCTION count_block_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE library_state SET block_changes = block_changes + 1;
  RETURN NULL;
END
$$;

CREATE TRIGGER count_change AFTER INSERT OR DELETE ON block FOR EACH STATEMENT EXECUTE FUNCTION count_block_change();
CREATE TRIGGER count_change AFTER INSERT OR UPDATE ON deleted_file FOR EACH ROW EXECUTE FUNCTION count_block_change();
