-- Business rules that packages share. Written by catalog/rule-sets/.

CREATE TABLE rule_set (
  rule_set_id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  description text NOT NULL,
  -- The published version.
  version_number int NOT NULL,
  -- The draft: other rules, if they differ, and the packages that the next publish adds and removes.
  draft_rules jsonb,
  added_package_ids text[] NOT NULL DEFAULT '{}',
  removed_package_ids text[] NOT NULL DEFAULT '{}',
  draft_revision int NOT NULL DEFAULT 1,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL,
  deleted_at timestamptz
);
CREATE UNIQUE INDEX rule_set_name ON rule_set (lower(name)) WHERE deleted_at IS NULL;

CREATE TABLE rule_set_version (
  rule_set_id text COLLATE "C" NOT NULL REFERENCES rule_set,
  version_number int NOT NULL,
  business_rules jsonb NOT NULL,
  published_at timestamptz NOT NULL,
  published_by text NOT NULL,
  PRIMARY KEY (rule_set_id, version_number)
);

-- Which version of which set went into `rules`, and the package's own part. `rules` stays whole, so nothing that
-- judges a video reads this.
ALTER TABLE package_version ADD COLUMN rule_set jsonb;
CREATE INDEX package_version_by_rule_set ON package_version ((rule_set ->> 'rule_set_id')) WHERE rule_set IS NOT NULL;
