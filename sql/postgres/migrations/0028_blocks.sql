-- A video or an author that was taken down. Lifting deletes the row; the audit log keeps its history.
CREATE TABLE block (
  block_id text COLLATE "C" PRIMARY KEY,
  kind text NOT NULL CHECK (kind IN ('video', 'author')),
  -- An asset key, or an author's key, which has an @ after the colon.
  block_key text COLLATE "C" NOT NULL UNIQUE,
  platform text NOT NULL,
  label text NOT NULL,
  reason text NOT NULL,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL
);

-- A file of a blocked video that was deleted from the store. Reports still name it, so this outlives the block.
CREATE TABLE deleted_file (
  ref text COLLATE "C" PRIMARY KEY,
  asset_key text COLLATE "C" NOT NULL,
  deleted_at timestamptz NOT NULL
);

CALL mirror_changes_of('block', 'block', 'block_key');
CALL mirror_changes_of('deleted_file', 'deleted_file', 'ref');
