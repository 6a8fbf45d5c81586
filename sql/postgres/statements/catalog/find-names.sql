-- The packages, sources and users among the ids $1, deleted ones too.
SELECT package_id AS id, name FROM strategy_package WHERE package_id = ANY($1::text[])
UNION ALL
SELECT source_id, label FROM source WHERE source_id = ANY($1::text[])
UNION ALL
SELECT user_id COLLATE "C", username FROM app_user WHERE user_id = ANY($1::text[])
