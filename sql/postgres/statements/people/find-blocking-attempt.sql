-- The attempt that must age out before this name ($1) may try at this address ($2), or null when it may now.
-- $3 to $5 are the limits for the pair, the name and the address.
SELECT greatest(
  (SELECT attempted_at FROM sign_in_attempt WHERE name_hash = $1 AND address = $2
    ORDER BY attempted_at DESC OFFSET $3::int - 1 LIMIT 1),
  (SELECT attempted_at FROM sign_in_attempt WHERE name_hash = $1 ORDER BY attempted_at DESC OFFSET $4::int - 1 LIMIT 1),
  (SELECT attempted_at FROM sign_in_attempt WHERE address = $2 ORDER BY attempted_at DESC OFFSET $5::int - 1 LIMIT 1)
) AS attempted_at
