-- Uploaded lists of sources, between validation and commit. Written by catalog/imports/.

CREATE TABLE import_batch (
  batch_id text COLLATE "C" PRIMARY KEY,
  package_id text COLLATE "C" NOT NULL REFERENCES strategy_package,
  source_type text NOT NULL,
  file_name text NOT NULL,
  file_sha256 text NOT NULL,
  header jsonb NOT NULL,
  -- The two can differ, because a commit looks for duplicates again. A replay gives the one that it repeats.
  validated_counts jsonb NOT NULL,
  committed_counts jsonb,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL,
  committed_at timestamptz
);

-- A batch may be validated under one key and committed under another.
CREATE TABLE import_key (
  package_id text COLLATE "C" NOT NULL,
  idempotency_key text COLLATE "C" NOT NULL,
  batch_id text COLLATE "C" NOT NULL REFERENCES import_batch,
  PRIMARY KEY (package_id, idempotency_key)
);

-- Each row as it was validated. What its commit did is in operation_audit.
CREATE TABLE import_row (
  batch_id text COLLATE "C" NOT NULL,
  row_number int NOT NULL,
  outcome text NOT NULL CHECK (outcome IN ('valid', 'duplicate', 'error')),
  -- What the row asks for; null for an error row, which keeps its cells and errors instead.
  change jsonb,
  cells jsonb,
  errors jsonb,
  PRIMARY KEY (batch_id, row_number)
);
