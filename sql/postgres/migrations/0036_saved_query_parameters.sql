ALTER TABLE saved_query
  ADD COLUMN parameters jsonb NOT NULL DEFAULT '{}',
  -- NULL shows the result as a table.
  ADD COLUMN chart jsonb;
