-- Oldest first, because of two rows with one key the later counts.
SELECT _part AS part, max(_part_offset) + 1 AS length, count() AS rows
FROM {table: Identifier}
GROUP BY part
ORDER BY toUInt64(splitByChar('_', part)[2])
