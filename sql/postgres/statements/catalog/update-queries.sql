UPDATE crawl_query
SET query_text = given.query_text, origin = given.origin, source_key = given.source_key, platform = given.platform,
  category_l1 = given.category_l1, category_l2 = given.category_l2, category_l3 = given.category_l3,
  draft_changes = NULL, draft_source_key = NULL
FROM jsonb_to_recordset($1::text::jsonb) AS given (source_id text, query_text text, origin text, source_key text,
  platform text, category_l1 text, category_l2 text, category_l3 text)
WHERE query_id = given.source_id
