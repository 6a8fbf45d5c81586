-- A batch without a package and a type is a workbook, whose rows name their packages. Its counts hold its lists.
-- Its rows are numbered on through its sheets, and `sheets` says where each begins. Its keys have the package ''.
ALTER TABLE import_batch
  ALTER COLUMN package_id DROP NOT NULL,
  ALTER COLUMN source_type DROP NOT NULL,
  ADD COLUMN update_existing boolean NOT NULL DEFAULT false,
  ADD COLUMN create_packages boolean NOT NULL DEFAULT false,
  ADD COLUMN sheets jsonb NOT NULL DEFAULT '[]';

-- A package's history lists the workbooks that imported into it.
CREATE INDEX import_batch_by_list ON import_batch USING gin ((committed_counts -> 'lists') jsonb_path_ops);
