-- chdb takes a merge that it failed to write for done, and would delete the merged parts at once. While they are kept,
-- a start sets the torn part aside and goes back to them. These tables cannot be remade.
ALTER TABLE report MODIFY SETTING old_parts_lifetime = 120;

ALTER TABLE undone_batch MODIFY SETTING old_parts_lifetime = 120;

ALTER TABLE step_expiry MODIFY SETTING old_parts_lifetime = 120;

ALTER TABLE schema_migration MODIFY SETTING old_parts_lifetime = 120;
