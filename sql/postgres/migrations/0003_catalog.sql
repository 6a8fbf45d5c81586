-- Packages and their sources. Written by catalog/.

CREATE TABLE strategy_package (
  package_id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  owner text NOT NULL,
  description text NOT NULL,
  status text NOT NULL
    CHECK (status IN ('draft', 'pending', 'running', 'needs_attention', 'paused', 'completed', 'deleted')),
  is_sample boolean NOT NULL DEFAULT false,
  -- The published version.
  version_id text COLLATE "C",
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
  description text NOT NULL,
  rules jsonb NOT NULL,
  rule_version text NOT NULL,
  enabled_platforms text[] NOT NULL,
  created_at timestamptz NOT NULL,
  -- Null while this is the package's draft.
  published_at timestamptz,
  published_by text,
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
  status, created_at, deleted_at
FROM crawl_query
UNION ALL
SELECT account_id, 'account', package_id, platform, account_name, NULL,
  account_url, account_name, NULL, source_key, category_l1, category_l2, category_l3, version_id,
  status, created_at, deleted_at
FROM subscription_account;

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
