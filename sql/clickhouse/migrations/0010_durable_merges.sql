-- A merge replaces parts that were flushed, and chdb deletes those at once. Unless the merged part is flushed too, a
-- power cut can take reports that were stored long before.
ALTER TABLE report MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE undone_batch MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE schema_migration
MODIFY SETTING fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
