-- A stored report is a very wide row. With the defaults, a merge holds about 60 MB for each part that it reads.
ALTER TABLE report MODIFY SETTING
  vertical_merge_algorithm_min_rows_to_activate = 1,
  merge_max_block_size = 64,
  max_compress_block_size = 131072,
  max_parts_to_merge_at_once = 10;
