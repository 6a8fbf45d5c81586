-- The long changes that a queued row waits for. The steps of a change name it in this setting, so what they queue is
-- held from the start, and none of its keys is looked at until the change ends.
ALTER TABLE mirror_queue
  ADD held_by text[] DEFAULT string_to_array(nullif(current_setting('crawlbook.long_change', true), ''), ',');
