-- Cuts a stretch of a part into ranges of about {bytes} each.
SELECT min(place) AS first, max(place) AS last
FROM (
  SELECT place, intDiv(sum(size) OVER (ORDER BY place ROWS UNBOUNDED PRECEDING), {bytes: UInt64}) AS number
  FROM (
    SELECT _part_offset AS place, byteSize(*) AS size
    FROM {table: Identifier}
    WHERE _part = {part: String} AND _part_offset BETWEEN {first: UInt64} AND {last: UInt64}
  )
)
GROUP BY number
ORDER BY number
