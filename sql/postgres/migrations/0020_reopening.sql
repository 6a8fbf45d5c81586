-- Set when an operator reopens a completed package, which then stays open until it publishes a source to run.
ALTER TABLE strategy_package ADD COLUMN is_kept_open boolean NOT NULL DEFAULT false;
