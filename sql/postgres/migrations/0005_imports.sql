-- Uploaded lists of sources, between validation and commit. Written by catalog/imports/.

-- A checked file. Its rows are stored piece by piece, and count only once a batch refers to it.
CREATE TABLE import_upload (
  upload_id text COLLATE "C" PRIMARY KEY,
  created_at timestamptz NOT NULL
);

CREATE TABLE import_batch (
  batch_id text COLLATE "C" PRIMARY KEY,
  upload_id text COLLATE "C" NOT NULL UNIQUE REFERENCES import_upload,
  package_id text COLLATE "C" NOT NULL REFERENCES strategy_package,
  source_type text NOT NULL,
  file_name text NOT NULL,
  file_sha256 text NOT NULL,
  -- The sheet that the uploader named, if any.
  sheet text,
  header jsonb NOT NULL,
  -- The two can differ, because a commit looks for duplicates again. A replay gives the one that it repeats.
  validated_counts jsonb NOT NULL,
  committed_counts jsonb,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL,
  committed_by text,
  committed_key text,
  committed_at timestamptz
);
CREATE INDEX import_batch_by_package ON import_batch (package_id, upload_id);
CREATE INDEX import_batch_uncommitted ON import_batch (created_at) WHERE committed_at IS NULL;

-- A batch may be validated under one key and committed under another.
CREATE TABLE import_key (
  package_id text COLLATE "C" NOT NULL,
  idempotency_key text COLLATE "C" NOT NULL,
  batch_id text COLLATE "C" NOT NULL REFERENCES import_batch ON DELETE CASCADE,
  PRIMARY KEY (package_id, idempotency_key)
);

-- Every row with its outcome, as deflated JSON. The commit rewrites them with what it did.
CREATE TABLE import_chunk (
  upload_id text COLLATE "C" NOT NULL REFERENCES import_upload ON DELETE CASCADE,
  last_row_number int NOT NULL,
  outcomes text[] NOT NULL,
  packed bytea NOT NULL,
  PRIMARY KEY (upload_id, last_row_number)
);

-- The cells are kept so that the rows can be downloaded, fixed and uploaded again.
CREATE TABLE import_error_row (
  upload_id text COLLATE "C" NOT NULL,
  row_number int NOT NULL,
  cells jsonb NOT NULL,
  errors jsonb NOT NULL,
  PRIMARY KEY (upload_id, row_number)
);
