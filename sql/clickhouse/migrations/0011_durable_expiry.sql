-- Like the stored reports, it cannot be remade, so a merge must not leave it unflushed.
ALTER TABLE step_expiry MODIFY SETTING min_rows_to_fsync_after_merge = 1;
