-- $1 the most candidates in a report. The log's part is 0 with Kafka, which is made to hold a backlog.
-- Backfills pace themselves, and the fold is not behind with what it is meant to leave for later.
SELECT unread.*, (
  SELECT coalesce(sum(least(candidate_count, $1)), 0) FROM fold_queue
  WHERE batch_id IS NULL AND package_id NOT IN (SELECT package_id FROM open_history)
    AND (SELECT rebuild IS NULL FROM warehouse_state)
) AS unfolded_candidates
FROM (
  SELECT count(*) AS unread_reports, coalesce(sum(coalesce(message_bytes, octet_length(value))), 0) AS unread_bytes
  FROM log_message
  WHERE position > (SELECT min(position) FROM log_reader)
) AS unread
