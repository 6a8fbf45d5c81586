INSERT INTO subscription_account (account_id, package_id, account_url, account_name, source_key, platform, category_l1,
  category_l2, category_l3, version_id, status, created_at, copied_from_source_id, replaces_source_id)
SELECT source_id, $1, account_url, account_name, source_key, platform, category_l1, category_l2, category_l3, $2,
  'draft', $3, copied_from_source_id, replaces_source_id
FROM jsonb_to_recordset($4::text::jsonb) AS given (source_id text, account_url text, account_name text, source_key text,
  platform text, category_l1 text, category_l2 text, category_l3 text, copied_from_source_id text,
  replaces_source_id text)
