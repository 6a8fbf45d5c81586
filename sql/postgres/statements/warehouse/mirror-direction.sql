SELECT direction_id, name AS direction_name, package_id
FROM legacy_direction
WHERE direction_id = ANY($1::text[])
