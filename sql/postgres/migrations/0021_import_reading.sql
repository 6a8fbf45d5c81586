-- `given_encoding` is the one that the uploader named, if any. `reading` says how the file was read: its encoding,
-- first rows and hidden rows. It is json, not jsonb, to keep the order of the columns, and null for earlier batches.
ALTER TABLE import_batch ADD COLUMN given_encoding text, ADD COLUMN reading json;
