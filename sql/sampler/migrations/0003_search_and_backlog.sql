SET LOCAL statement_timeout = 0;

-- A name's first character before each run of three, and before the shorter runs at its end. See sampler/tables/search.ts.
-- It does the work of pg_trgm, which not every database user may install.
CREATE FUNCTION sampler.name_parts(domain text) RETURNS tsvector
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE COST 1000
AS $$
  SELECT array_to_tsvector(ARRAY(SELECT left(domain, 1) || substr(domain, at, 3) FROM generate_series(1, length(domain)) AS at))
$$;

-- With fastupdate, a search would read the list of pending entries once for each first character.
CREATE INDEX ON sampler.domain_rule USING gin (sampler.name_parts(domain)) WITH (fastupdate = off);
CREATE INDEX ON sampler.robots_rule USING gin (sampler.name_parts(domain)) WITH (fastupdate = off);
CREATE INDEX ON sampler.domain_claim_task USING gin (sampler.name_parts(domain)) WITH (fastupdate = off);

-- A copy of the rule's next_check_at, so that the backlog counts a domain once without a join. NULL without a rule.
ALTER TABLE sampler.judgement_task ADD COLUMN rule_due_at timestamptz;
UPDATE sampler.judgement_task AS task SET rule_due_at = rule.next_check_at
FROM sampler.domain_rule AS rule WHERE rule.domain = task.domain;

CREATE INDEX ON sampler.judgement_task (rule_due_at) WHERE rule_due_at IS NOT NULL;
CREATE INDEX ON sampler.judgement_task (created_at);
CREATE INDEX ON sampler.judgement_task USING gin (sampler.name_parts(domain)) WITH (fastupdate = off);
CREATE INDEX ON sampler.ratio_history (sampled_at);

INSERT INTO sampler.daily_tally
SELECT '1970-01-01', concat_ws(':', 'reason', verdict, CASE source WHEN 'overrule' THEN source ELSE reason_code END), count(*)
FROM sampler.domain_rule GROUP BY 2;
