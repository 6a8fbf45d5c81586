-- What user $1 sees: the kinds $2 of their role, and everything about the packages that they own.
SELECT n.*, p.name AS package_name, p.is_sample IS TRUE AS is_sample, p.owner,
  coalesce(p.owner_user_id = $1, false) AS is_mine,
  EXISTS (SELECT FROM notification_read r WHERE r.notification_id = n.notification_id AND r.user_id = $1) AS is_read
FROM notification n
LEFT JOIN strategy_package p USING (package_id)
WHERE n.kind = ANY ($2::text[]) OR p.owner_user_id = $1
