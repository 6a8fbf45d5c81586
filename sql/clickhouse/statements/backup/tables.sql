-- Every table that stores rows, with the columns that an insert sets.
SELECT table AS name, arrayMap(column -> column.2, arraySort(groupArray((position, c.name)))) AS columns
FROM system.columns AS c
WHERE database = currentDatabase() AND default_kind IN ('', 'DEFAULT') AND table != 'schema_migration'
  AND table IN (SELECT t.name FROM system.tables AS t WHERE t.database = currentDatabase() AND engine LIKE '%MergeTree')
GROUP BY table
ORDER BY table
