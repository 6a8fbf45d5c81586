-- $1 the list of migrations. The sequences in its schema that have its owner. One that was never used has no value.
SELECT s.relname::text AS name, s.oid::regclass::text AS identifier, pg_sequence_last_value(s.oid)::text AS value
FROM pg_class ledger
JOIN pg_class s USING (relnamespace, relowner)
WHERE ledger.oid = $1::text::regclass AND s.relkind = 'S'
ORDER BY s.relname
