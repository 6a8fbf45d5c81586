-- The warehouse's bookkeeping, kept here because it needs transactions. Written by warehouse/.

-- Runs whose reports are stored but not yet in the totals, and why they came.
CREATE TABLE fold_queue (
  position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  run_id text NOT NULL,
  package_id text NOT NULL,
  business_day date NOT NULL,
  candidate_count int NOT NULL,
  cause text NOT NULL,
  actor text NOT NULL,
  reason text,
  batch_id text,
  received_at timestamptz NOT NULL
);

CREATE TABLE warehouse_state (
  -- The last row version given out, and that of the last fold that finished.
  version bigint NOT NULL,
  mark bigint NOT NULL,
  folded_at timestamptz,
  sealed_through date,
  -- How far a rebuild has come; null when none is under way.
  rebuild jsonb
);
INSERT INTO warehouse_state (version, mark) VALUES (0, 0);

-- A sealed day without a row here was sealed at zero.
CREATE TABLE sealed_day (
  package_id text COLLATE "C" NOT NULL,
  business_day date NOT NULL,
  counts jsonb NOT NULL,
  sealed_at timestamptz NOT NULL,
  PRIMARY KEY (package_id, business_day)
);

CREATE TABLE day_revision (
  revision_number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  package_id text COLLATE "C" NOT NULL,
  business_day date NOT NULL,
  before jsonb NOT NULL,
  after jsonb NOT NULL,
  cause text NOT NULL,
  reason text NOT NULL,
  actor text NOT NULL,
  batch_id text,
  run_ids jsonb NOT NULL,
  created_at timestamptz NOT NULL
);
CREATE INDEX day_revision_by_day ON day_revision (package_id, business_day, revision_number);

-- Rows that changed here and are yet to be copied into ClickHouse, where analysts join them.
CREATE TABLE mirror_queue (
  position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  mirror text NOT NULL,
  keys text[] NOT NULL
);

CREATE FUNCTION queue_for_mirror() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format(
    'INSERT INTO mirror_queue (mirror, keys) SELECT $1, array_agg(key) FROM '
    '(SELECT %I::text AS key, (row_number() OVER () - 1) / 1000 AS chunk FROM changed) AS numbered GROUP BY chunk',
    TG_ARGV[1]
  ) USING TG_ARGV[0];
  RETURN NULL;
END
$$;

CREATE PROCEDURE mirror_changes_of(watched text, mirror text, key_column text) LANGUAGE plpgsql AS $$
DECLARE
  event text;
BEGIN
  FOREACH event IN ARRAY ARRAY['insert', 'update', 'delete'] LOOP
    EXECUTE format(
      'CREATE TRIGGER %I AFTER %s ON %I REFERENCING %s TABLE AS changed '
      'FOR EACH STATEMENT EXECUTE FUNCTION queue_for_mirror(%L, %L)',
      'mirror_on_' || event, event, watched, CASE event WHEN 'delete' THEN 'OLD' ELSE 'NEW' END, mirror, key_column
    );
  END LOOP;
END
$$;

CALL mirror_changes_of('strategy_package', 'package', 'package_id');
CALL mirror_changes_of('crawl_query', 'source', 'query_id');
CALL mirror_changes_of('subscription_account', 'source', 'account_id');
CALL mirror_changes_of('schedule_policy', 'source', 'source_id');
CALL mirror_changes_of('frequency_event', 'frequency_event', 'frequency_event_id');

-- For "needs attention", which looks at a package's first task and its last few.
CREATE INDEX task_ended_by_package ON task (package_id, closed_at, task_id) WHERE status IN ('succeeded', 'failed');
