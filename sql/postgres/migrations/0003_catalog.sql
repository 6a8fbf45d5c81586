-- Packages and their sources. Written by catalog/.

CREATE TABLE strategy_package (
  package_id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  owner text NOT NULL,
  owner_user_id text,
  description text NOT NULL,
  status text NOT NULL
    CHECK (status IN ('draft', 'pending', 'running', 'needs_attention', 'paused', 'completed', 'deleted')),
  is_sample boolean NOT NULL DEFAULT false,
  -- The published version.
  version_id text COLLATE "C",
  -- Grows with every change to the draft, and goes on across drafts, so that no number is ever valid twice.
  draft_revision int NOT NULL DEFAULT 1,
  attention_reasons text[] NOT NULL DEFAULT '{}',
  -- Set while it is paused.
  resumes_as text CHECK (resumes_as IN ('pending', 'running')),
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  deleted_at timestamptz
);

CREATE TABLE package_version (
  version_id text COLLATE "C" PRIMARY KEY,
  package_id text COLLATE "C" NOT NULL REFERENCES strategy_package,
  version_number int NOT NULL,
  name text NOT NULL,
  owner text NOT NULL,
  owner_user_id text,
  description text NOT NULL,
  rules jsonb NOT NULL,
  rule_version text NOT NULL,
  enabled_platforms text[] NOT NULL,
  created_at timestamptz NOT NULL,
  -- Null while this is the package's draft.
  published_at timestamptz,
  published_by text,
  restored_from_version_number int,
  -- Set on publish.
  query_count int,
  account_count int,
  UNIQUE (package_id, version_number)
);
CREATE UNIQUE INDEX package_version_one_draft ON package_version (package_id) WHERE published_at IS NULL;

CREATE TABLE crawl_query (
  query_id text COLLATE "C" PRIMARY KEY,
  package_id text COLLATE "C" NOT NULL REFERENCES strategy_package,
  query_text text NOT NULL,
  -- Equal for Queries that count as the same.
  source_key text COLLATE "C" NOT NULL,
  platform text NOT NULL,
  category_l1 text NOT NULL,
  category_l2 text NOT NULL,
  category_l3 text NOT NULL,
  origin text NOT NULL,
  -- The version that brought it in.
  version_id text COLLATE "C" NOT NULL,
  -- Its identity only; schedule_policy says whether it runs.
  status text NOT NULL CHECK (status IN ('draft', 'published', 'deleted')),
  copied_from_source_id text COLLATE "C",
  replaces_source_id text COLLATE "C",
  -- What the next publish does to a published source: new values by field, the key that they give, or its removal.
  draft_changes jsonb,
  draft_source_key text COLLATE "C",
  draft_removal boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL,
  deleted_at timestamptz
);
CREATE INDEX crawl_query_by_package ON crawl_query (package_id, query_id);
CREATE UNIQUE INDEX crawl_query_identity ON crawl_query (package_id, platform, source_key) WHERE deleted_at IS NULL;

CREATE TABLE subscription_account (
  account_id text COLLATE "C" PRIMARY KEY,
  package_id text COLLATE "C" NOT NULL REFERENCES strategy_package,
  account_url text NOT NULL,
  account_name text NOT NULL,
  -- Equal for addresses of the same account.
  source_key text COLLATE "C" NOT NULL,
  platform text NOT NULL,
  category_l1 text NOT NULL,
  category_l2 text NOT NULL,
  category_l3 text NOT NULL,
  version_id text COLLATE "C" NOT NULL,
  status text NOT NULL CHECK (status IN ('draft', 'published', 'deleted')),
  copied_from_source_id text COLLATE "C",
  replaces_source_id text COLLATE "C",
  -- What the next publish does to a published source: new values by field, the key that they give, or its removal.
  draft_changes jsonb,
  draft_source_key text COLLATE "C",
  draft_removal boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL,
  deleted_at timestamptz
);
CREATE INDEX subscription_account_by_package ON subscription_account (package_id, account_id);
CREATE UNIQUE INDEX subscription_account_identity ON subscription_account (package_id, platform, source_key)
  WHERE deleted_at IS NULL;

-- Both kinds of source under one set of names. `label` is the Query's text or the account's name.
CREATE VIEW source AS
SELECT query_id AS source_id, 'query' AS source_type, package_id, platform, query_text AS label, query_text,
  NULL AS account_url, NULL AS account_name, origin, source_key, category_l1, category_l2, category_l3, version_id,
  status, created_at, deleted_at, copied_from_source_id, replaces_source_id, draft_changes, draft_source_key,
  draft_removal
FROM crawl_query
UNION ALL
SELECT account_id, 'account', package_id, platform, account_name, NULL,
  account_url, account_name, NULL, source_key, category_l1, category_l2, category_l3, version_id,
  status, created_at, deleted_at, copied_from_source_id, replaces_source_id, draft_changes, draft_source_key,
  draft_removal
FROM subscription_account;

-- The sources that each published version added, changed or lost. A version holds the latest row of each source up to
-- its number, so a publish stores the change, not the whole package.
CREATE TABLE version_source (
  package_id text COLLATE "C" NOT NULL,
  source_id text COLLATE "C" NOT NULL,
  version_number int NOT NULL,
  source_type text NOT NULL,
  source_key text COLLATE "C" NOT NULL,
  -- Null when the source left.
  fields jsonb,
  PRIMARY KEY (package_id, source_id, version_number)
);

CREATE FUNCTION sources_of_version(package text, number int) RETURNS SETOF version_source LANGUAGE sql STABLE AS $$
  SELECT * FROM (
    SELECT DISTINCT ON (source_id) * FROM version_source
    WHERE package_id = package AND version_number <= number
    ORDER BY source_id, version_number DESC
  ) latest
  WHERE fields IS NOT NULL
$$;

-- The part of a source that is versioned.
CREATE FUNCTION versioned_fields(s source) RETURNS jsonb LANGUAGE sql STABLE AS $$
  SELECT jsonb_strip_nulls(jsonb_build_object(
    'query_text', s.query_text, 'origin', s.origin, 'account_url', s.account_url, 'account_name', s.account_name,
    'platform', s.platform, 'category_l1', s.category_l1, 'category_l2', s.category_l2, 'category_l3', s.category_l3
  ))
$$;

-- A source that would fetch something else becomes a new one, so that its history stays true.
CREATE FUNCTION draft_change(s source) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE
    WHEN s.status = 'deleted' THEN NULL
    WHEN s.status = 'draft' THEN 'added'
    WHEN s.draft_removal THEN 'removed'
    WHEN s.draft_changes ?| '{query_text,platform}' OR s.draft_source_key <> s.source_key THEN 'replaced'
    WHEN s.draft_changes IS NOT NULL THEN 'edited'
  END
$$;

CREATE FUNCTION refuse_change_of_published_version() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'A published version is immutable' USING ERRCODE = 'integrity_constraint_violation';
END
$$;
CREATE TRIGGER package_version_is_immutable BEFORE UPDATE OR DELETE ON package_version
  FOR EACH ROW WHEN (OLD.published_at IS NOT NULL) EXECUTE FUNCTION refuse_change_of_published_version();
CREATE TRIGGER version_source_is_immutable BEFORE UPDATE OR DELETE ON version_source
  FOR EACH ROW EXECUTE FUNCTION refuse_change_of_published_version();

-- Who changed what. Rows are written in the transaction of the change, and outlive what they describe.
CREATE TABLE operation_audit (
  audit_id text COLLATE "C" PRIMARY KEY,
  action text NOT NULL,
  actor text NOT NULL,
  package_id text COLLATE "C",
  source_id text COLLATE "C",
  batch_id text COLLATE "C",
  file_sha256 text,
  row_number int,
  idempotency_key text,
  before_value jsonb,
  after_value jsonb,
  created_at timestamptz NOT NULL
);
CREATE INDEX operation_audit_by_package ON operation_audit (package_id, audit_id);
