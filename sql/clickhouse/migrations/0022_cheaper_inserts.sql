-- A wide part has a file and buffers for each of about a hundred columns, which is a quarter of what storing a batch
-- costs. So a batch makes a compact part, and merges make the wide ones. They take more parts at once, to copy a row less often.
ALTER TABLE report MODIFY SETTING min_bytes_for_wide_part = 67108864, merge_selector_base = 8;

ALTER TABLE candidate_fact MODIFY SETTING min_bytes_for_wide_part = 67108864, merge_selector_base = 8;

ALTER TABLE step_fact MODIFY SETTING merge_selector_base = 8;

-- A draft is read once, whole.
ALTER TABLE library_draft MODIFY SETTING min_bytes_for_wide_part = 1073741824, ratio_of_defaults_for_sparse_serialization = 1;
