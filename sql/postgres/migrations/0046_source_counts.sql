-- How many undeleted sources of each kind a package has, so that showing a package reads none of them. Triggers keep it,
-- in the transaction of the change. A package's changes come one at a time, so they never meet here.
CREATE TABLE source_count (
  package_id text COLLATE "C" NOT NULL,
  source_type text NOT NULL,
  category_l1 text COLLATE "C" NOT NULL,
  category_l3 text COLLATE "C" NOT NULL,
  platform text NOT NULL,
  size int NOT NULL,
  PRIMARY KEY (package_id, source_type, category_l1, category_l3, platform)
);

CREATE FUNCTION count_sources() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  rows_of constant text := 'SELECT package_id, category_l1, category_l3, platform, %s AS step FROM %I WHERE deleted_at IS NULL';
  emptied text[];
BEGIN
  EXECUTE format(
    'WITH counted AS (
      INSERT INTO source_count AS kept
      SELECT package_id, $1, category_l1, category_l3, platform, sum(step) FROM (%s) changes
      GROUP BY package_id, category_l1, category_l3, platform HAVING sum(step) <> 0
      ON CONFLICT ON CONSTRAINT source_count_pkey DO UPDATE SET size = kept.size + excluded.size
      RETURNING package_id, size
    )
    SELECT array_agg(DISTINCT package_id) FROM counted WHERE size = 0',
    concat_ws(
      ' UNION ALL ',
      CASE WHEN TG_OP <> 'DELETE' THEN format(rows_of, 1, 'new_rows') END,
      CASE WHEN TG_OP <> 'INSERT' THEN format(rows_of, -1, 'old_rows') END
    )
  ) INTO emptied USING TG_ARGV[0];
  IF emptied IS NOT NULL THEN
    DELETE FROM source_count WHERE package_id = ANY (emptied) AND size = 0;
  END IF;
  RETURN NULL;
END
$$;

CREATE TRIGGER count_on_insert AFTER INSERT ON crawl_query REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_sources('query');
CREATE TRIGGER count_on_update AFTER UPDATE ON crawl_query REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_sources('query');
CREATE TRIGGER count_on_delete AFTER DELETE ON crawl_query REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_sources('query');
CREATE TRIGGER count_on_insert AFTER INSERT ON subscription_account REFERENCING NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_sources('account');
CREATE TRIGGER count_on_update AFTER UPDATE ON subscription_account REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_sources('account');
CREATE TRIGGER count_on_delete AFTER DELETE ON subscription_account REFERENCING OLD TABLE AS old_rows
  FOR EACH STATEMENT EXECUTE FUNCTION count_sources('account');

-- After the triggers, whose creation shuts out other writers until this commits.
INSERT INTO source_count
SELECT package_id, source_type, category_l1, category_l3, platform, count(*) FROM source WHERE deleted_at IS NULL
GROUP BY package_id, source_type, category_l1, category_l3, platform;
