-- What a report may also say. Unknown is NULL; a list or map cannot be NULL, so it has a flag has_… beside it.
-- No stored row is rewritten: in those, everything is unknown.

-- A video's field is an array with a value for each candidate, or is empty when no candidate has the field.
ALTER TABLE report
  ADD COLUMN IF NOT EXISTS error_message Nullable(String),
  ADD COLUMN IF NOT EXISTS log_url Nullable(String),
  ADD COLUMN IF NOT EXISTS author_id Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS description Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS duration_seconds Array(Nullable(Float64)),
  ADD COLUMN IF NOT EXISTS width Array(Nullable(UInt32)),
  ADD COLUMN IF NOT EXISTS height Array(Nullable(UInt32)),
  ADD COLUMN IF NOT EXISTS view_count Array(Nullable(UInt64)),
  ADD COLUMN IF NOT EXISTS like_count Array(Nullable(UInt64)),
  ADD COLUMN IF NOT EXISTS language Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS tags Array(Array(String)),
  ADD COLUMN IF NOT EXISTS categories Array(Array(String)),
  ADD COLUMN IF NOT EXISTS availability Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS age_limit Array(Nullable(UInt8)),
  ADD COLUMN IF NOT EXISTS is_live Array(Nullable(Bool)),
  ADD COLUMN IF NOT EXISTS thumbnail_url Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS thumbnail_ref Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS media_bytes Array(Nullable(UInt64)),
  ADD COLUMN IF NOT EXISTS attributes Array(Map(String, String)),
  ADD COLUMN IF NOT EXISTS has_tags Array(Bool),
  ADD COLUMN IF NOT EXISTS has_categories Array(Bool),
  ADD COLUMN IF NOT EXISTS has_attributes Array(Bool);

ALTER TABLE preview_inbox
  ADD COLUMN IF NOT EXISTS error_message Nullable(String),
  ADD COLUMN IF NOT EXISTS log_url Nullable(String),
  ADD COLUMN IF NOT EXISTS author_id Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS description Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS duration_seconds Array(Nullable(Float64)),
  ADD COLUMN IF NOT EXISTS width Array(Nullable(UInt32)),
  ADD COLUMN IF NOT EXISTS height Array(Nullable(UInt32)),
  ADD COLUMN IF NOT EXISTS view_count Array(Nullable(UInt64)),
  ADD COLUMN IF NOT EXISTS like_count Array(Nullable(UInt64)),
  ADD COLUMN IF NOT EXISTS language Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS tags Array(Array(String)),
  ADD COLUMN IF NOT EXISTS categories Array(Array(String)),
  ADD COLUMN IF NOT EXISTS availability Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS age_limit Array(Nullable(UInt8)),
  ADD COLUMN IF NOT EXISTS is_live Array(Nullable(Bool)),
  ADD COLUMN IF NOT EXISTS thumbnail_url Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS thumbnail_ref Array(Nullable(String)),
  ADD COLUMN IF NOT EXISTS media_bytes Array(Nullable(UInt64)),
  ADD COLUMN IF NOT EXISTS attributes Array(Map(String, String)),
  ADD COLUMN IF NOT EXISTS has_tags Array(Bool),
  ADD COLUMN IF NOT EXISTS has_categories Array(Bool),
  ADD COLUMN IF NOT EXISTS has_attributes Array(Bool);

ALTER TABLE candidate_fact
  ADD COLUMN IF NOT EXISTS author_id Nullable(String),
  ADD COLUMN IF NOT EXISTS description Nullable(String),
  ADD COLUMN IF NOT EXISTS duration_seconds Nullable(Float64),
  ADD COLUMN IF NOT EXISTS width Nullable(UInt32),
  ADD COLUMN IF NOT EXISTS height Nullable(UInt32),
  ADD COLUMN IF NOT EXISTS view_count Nullable(UInt64),
  ADD COLUMN IF NOT EXISTS like_count Nullable(UInt64),
  ADD COLUMN IF NOT EXISTS language LowCardinality(Nullable(String)),
  ADD COLUMN IF NOT EXISTS tags Array(String),
  ADD COLUMN IF NOT EXISTS categories Array(String),
  ADD COLUMN IF NOT EXISTS availability LowCardinality(Nullable(String)),
  ADD COLUMN IF NOT EXISTS age_limit Nullable(UInt8),
  ADD COLUMN IF NOT EXISTS is_live Nullable(Bool),
  ADD COLUMN IF NOT EXISTS thumbnail_url Nullable(String),
  ADD COLUMN IF NOT EXISTS thumbnail_ref Nullable(String),
  ADD COLUMN IF NOT EXISTS media_bytes Nullable(UInt64),
  ADD COLUMN IF NOT EXISTS attributes Map(String, String),
  ADD COLUMN IF NOT EXISTS has_tags Bool,
  ADD COLUMN IF NOT EXISTS has_categories Bool,
  ADD COLUMN IF NOT EXISTS has_attributes Bool;

ALTER TABLE explode_candidates MODIFY QUERY
WITH
  arrayFirst(step -> NOT step.is_pass, c.steps) AS rejection,
  arrayLast(step -> step.stage_order = 4, c.steps) AS download
SELECT
  package_id, toDate(started_at) AS business_day, started_at, report_id, position, run_id, source_type, source_id, platform,
  c.candidate_id AS candidate_id, c.url AS url, c.asset_key AS asset_key, c.title AS title, c.author AS author,
  fromUnixTimestamp64Milli(c.published_ms) AS published_at,
  fromUnixTimestamp64Milli(c.fetched_ms) AS fetched_at,
  c.media_ref AS media_ref,
  c.stages_passed AS stages_passed,
  rejection.stage_order AS rejected_stage_order,
  rejection.rule_id AS rejected_rule_id,
  rejection.rule_version AS rejected_rule_version,
  rejection.reason_code AS rejected_reason_code,
  if(rejection.stage_order = 4, rejection.reason_code, download.reason_code) AS download_reason_code,
  download.retry_count AS download_retry_count,
  if(download.stage_order = 4, fromUnixTimestamp64Milli(download.processed_ms), NULL) AS download_finished_at,
  if(
    c.stages_passed = 4,
    fromUnixTimestamp64Milli(arrayMin(step -> step.processed_ms, arrayFilter(step -> step.stage_order = 5, c.steps))),
    NULL
  ) AS written_at,
  status AS run_status,
  its_author_id AS author_id, its_description AS description, its_duration_seconds AS duration_seconds,
  its_width AS width, its_height AS height, its_view_count AS view_count, its_like_count AS like_count,
  its_language AS language, its_tags AS tags, its_categories AS categories, its_availability AS availability,
  its_age_limit AS age_limit, its_is_live AS is_live, its_thumbnail_url AS thumbnail_url,
  its_thumbnail_ref AS thumbnail_ref, its_media_bytes AS media_bytes, its_attributes AS attributes,
  its_has_tags AS has_tags, its_has_categories AS has_categories, its_has_attributes AS has_attributes
FROM report AS r
ARRAY JOIN
  candidates AS c, arrayEnumerate(candidates) AS position,
  arrayResize(r.author_id, length(candidates)) AS its_author_id,
  arrayResize(r.description, length(candidates)) AS its_description,
  arrayResize(r.duration_seconds, length(candidates)) AS its_duration_seconds,
  arrayResize(r.width, length(candidates)) AS its_width,
  arrayResize(r.height, length(candidates)) AS its_height,
  arrayResize(r.view_count, length(candidates)) AS its_view_count,
  arrayResize(r.like_count, length(candidates)) AS its_like_count,
  arrayResize(r.language, length(candidates)) AS its_language,
  arrayResize(r.tags, length(candidates)) AS its_tags,
  arrayResize(r.categories, length(candidates)) AS its_categories,
  arrayResize(r.availability, length(candidates)) AS its_availability,
  arrayResize(r.age_limit, length(candidates)) AS its_age_limit,
  arrayResize(r.is_live, length(candidates)) AS its_is_live,
  arrayResize(r.thumbnail_url, length(candidates)) AS its_thumbnail_url,
  arrayResize(r.thumbnail_ref, length(candidates)) AS its_thumbnail_ref,
  arrayResize(r.media_bytes, length(candidates)) AS its_media_bytes,
  arrayResize(r.attributes, length(candidates)) AS its_attributes,
  arrayResize(r.has_tags, length(candidates)) AS its_has_tags,
  arrayResize(r.has_categories, length(candidates)) AS its_has_categories,
  arrayResize(r.has_attributes, length(candidates)) AS its_has_attributes
WHERE status != 'voided';

-- A view keeps the columns that its * had when it was made.
CREATE OR REPLACE VIEW current_candidate AS
SELECT *, concat(run_id, '/', toString(position)) AS row_id
FROM candidate_fact FINAL
WHERE report_id IN (SELECT report_id FROM run_current FINAL);

CREATE OR REPLACE VIEW candidate_video AS
SELECT
  run_id, candidate_id, package_id, source_type, source_id, platform, business_day, started_at,
  nullIf(c.asset_key, '') AS asset_key,
  nullIf(substring(c.asset_key, locate(':', c.asset_key) + 1), '') AS platform_video_id,
  url, url AS original_url, nullIf(c.title, '') AS title, nullIf(c.author, '') AS author, published_at, fetched_at,
  ['candidate_saved', 'canonicalized', 'business_passed', 'downloaded', 'asset_written'][stages_passed + 1] AS last_stage_passed,
  nullIf(c.rejected_rule_id, '') AS rejected_rule_id, nullIf(c.rejected_reason_code, '') AS rejected_reason_code,
  author_id, description, duration_seconds, width, height, view_count, like_count, language, tags, categories,
  availability, age_limit, is_live, thumbnail_url, thumbnail_ref, media_bytes, attributes, has_tags, has_categories,
  has_attributes
FROM current_candidate AS c;

CREATE OR REPLACE VIEW task_run AS
SELECT
  r.run_id AS run_id, revision, nullIf(r.task_id, '') AS task_id,
  nullIf(s.schedule_policy_id, '') AS schedule_policy_id, package_id, version_id, source_type,
  r.source_id AS source_id, platform, business_day, scheduled_at, started_at, finished_at, status,
  r.candidate_count AS candidate_count,
  if(canonical_gaps > 0, NULL, r.canonical_count) AS canonical_count,
  if(business_pass_gaps > 0, NULL, r.business_pass_count) AS business_pass_count,
  if(download_success_gaps > 0, NULL, r.download_success_count) AS download_success_count,
  r.asset_write_count AS asset_write_count, r.ingested_count AS ingested_count,
  r.download_pending_count AS download_pending_count, r.undeduplicated_count AS undeduplicated_count,
  r.asset_write_count / nullIf(r.candidate_count, 0) AS write_rate,
  is_counts_only, schedule_period_before, coalesce(e.new_period, schedule_period_before) AS schedule_period_after,
  nullIf(r.error_code, '') AS error_code, retry_count, received_at, error_message, log_url
FROM run_total AS r FINAL
LEFT JOIN (SELECT source_id, schedule_policy_id FROM mirror_source FINAL) AS s ON s.source_id = r.source_id
LEFT JOIN (
  SELECT run_id, toNullable(argMin(new_schedule_period, created_at)) AS new_period
  FROM mirror_frequency_event FINAL
  GROUP BY run_id
) AS e ON e.run_id = r.run_id
LEFT JOIN (
  SELECT report_id, any(said.error_message) AS error_message, any(said.log_url) AS log_url
  FROM report AS said
  WHERE (said.error_message IS NOT NULL OR said.log_url IS NOT NULL) AND batch_id NOT IN (SELECT batch_id FROM undone_batch)
  GROUP BY report_id
) AS n ON n.report_id = r.report_id
WHERE run_count > 0;
