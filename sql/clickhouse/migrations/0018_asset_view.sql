-- The library as it is now. Blocks apply as it is read, so that they need not wait for a fold.
-- Without any block the first condition is a constant, and the keys are not looked at.
CREATE OR REPLACE VIEW asset AS
SELECT
  asset_key, platform, url, title, author, published_at, author_id, description, duration_seconds, width, height,
  view_count, like_count, language, tags, categories, availability, age_limit, is_live, thumbnail_url, thumbnail_ref,
  media_bytes, attributes, has_tags, has_categories, has_attributes, media_ref, package_ids, first_ingested_at,
  business_day
FROM library_video FINAL
WHERE (SELECT count() FROM mirror_block FINAL) = 0
  OR (asset_key NOT IN (SELECT block_key FROM mirror_block FINAL) AND author_key NOT IN (SELECT block_key FROM mirror_block FINAL));
