CREATE TABLE board (
  board_id text COLLATE "C" PRIMARY KEY,
  -- A user's id, or a token's name.
  owner_key text NOT NULL,
  owner text NOT NULL,
  name text NOT NULL,
  description text NOT NULL,
  -- The range that it opens with: a preset's name, or two days.
  range jsonb NOT NULL,
  is_shared boolean NOT NULL,
  is_sample boolean NOT NULL,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL
);

CREATE TABLE board_tile (
  tile_id text COLLATE "C" PRIMARY KEY,
  board_id text COLLATE "C" NOT NULL REFERENCES board ON DELETE CASCADE,
  position int NOT NULL,
  title text NOT NULL,
  width int NOT NULL,
  explore jsonb,
  -- A copy of the saved query's text, values and chart, so that no later edit reaches those who see the board.
  pinned_query jsonb,
  -- Where the copy came from. That query may be gone.
  saved_query_id text COLLATE "C",
  pinner_key text NOT NULL,
  pinned_by text NOT NULL,
  pinned_at timestamptz NOT NULL,
  CHECK ((explore IS NULL) <> (pinned_query IS NULL))
);
CREATE INDEX board_tile_by_board ON board_tile (board_id, position);
