-- $1 tables. The statements that take each of their foreign keys away and put it back.
SELECT
  format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
  format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS restore
FROM pg_constraint
WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY ($1::text[]::regclass[])
