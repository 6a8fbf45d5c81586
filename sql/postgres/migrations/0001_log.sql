-- The embedded log. Written by storage/table-log.

CREATE TABLE log_message (
  position bigint PRIMARY KEY,
  key text NOT NULL,
  value bytea NOT NULL,
  headers jsonb NOT NULL,
  appended_at timestamptz NOT NULL
);
-- A message lives for moments, so compressing it would only cost time.
ALTER TABLE log_message ALTER value SET STORAGE EXTERNAL;

CREATE TABLE log_head (position bigint NOT NULL);
INSERT INTO log_head VALUES (0);

CREATE TABLE log_reader (
  reader text PRIMARY KEY,
  position bigint NOT NULL DEFAULT 0
);
