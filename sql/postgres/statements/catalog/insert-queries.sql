INSERT INTO crawl_query (query_id, package_id, query_text, source_key, platform, category_l1, category_l2, category_l3,
  origin, version_id, status, created_at, copied_from_source_id, replaces_source_id)
SELECT source_id, $1, query_text, source_key, platform, category_l1, category_l2, category_l3, origin, $2, 'draft', $3,
  copied_from_source_id, replaces_source_id
FROM jsonb_to_recordset($4::text::jsonb) AS given (source_id text, query_text text, source_key text, platform text,
  category_l1 text, category_l2 text, category_l3 text, origin text, copied_from_source_id text,
  replaces_source_id text)
