-- $1 a schema, or null for the current one. What it holds, apart from what belongs to an extension or another object.
SELECT
  object.identity,
  format(
    'DROP %s IF EXISTS %s CASCADE',
    CASE WHEN object.type IN ('function', 'procedure', 'aggregate') THEN 'routine' ELSE object.type END,
    object.identity
  ) AS remove
FROM pg_namespace space
JOIN pg_depend member ON member.refclassid = 'pg_namespace'::regclass AND member.refobjid = space.oid
CROSS JOIN pg_identify_object(member.classid, member.objid, 0) AS object
WHERE space.nspname = coalesce($1::text, current_schema())
  AND member.classid IN ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass)
  AND NOT EXISTS (
    SELECT FROM pg_depend WHERE classid = member.classid AND objid = member.objid AND deptype IN ('e', 'i')
  )
ORDER BY object.identity
