-- $1 the list of migrations. The tables in its schema that have its owner, each with the columns that are stored.
SELECT
  t.relname::text AS name,
  t.oid::regclass::text AS identifier,
  (
    SELECT json_agg(
      json_build_object('name', attname, 'identifier', quote_ident(attname), 'type', format_type(atttypid, atttypmod))
      ORDER BY attnum
    )
    FROM pg_attribute
    WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
  ) AS columns
FROM pg_class ledger
JOIN pg_class t USING (relnamespace, relowner)
WHERE ledger.oid = $1::text::regclass AND t.oid <> ledger.oid AND t.relkind = 'r'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = t.oid AND deptype = 'e')
ORDER BY t.relname
