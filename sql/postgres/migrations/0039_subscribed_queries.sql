-- The saved queries of the rule. Each has its last known name, which outlives the query, and the failure that its owner
-- was last told of.
ALTER TABLE subscription ADD COLUMN saved_queries jsonb NOT NULL DEFAULT '[]';
