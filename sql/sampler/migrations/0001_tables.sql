-- src/sampler/schema.ts says what each table is for, and which module writes it.

CREATE TYPE sampler.verdict AS ENUM ('csr', 'partial', 'ssr', 'unknown');

CREATE TABLE sampler.domain_rule (
  domain text COLLATE "C" PRIMARY KEY,
  verdict sampler.verdict NOT NULL,
  base_verdict sampler.verdict NOT NULL,
  source text NOT NULL CHECK (source IN ('sampled', 'hint', 'overrule')),
  version integer NOT NULL,
  reason_code text NOT NULL,
  language text,
  ratio double precision,
  failure_count integer NOT NULL,
  judged_at timestamptz NOT NULL,
  next_check_at timestamptz NOT NULL,
  exported_at timestamptz,
  hint jsonb,
  overrule jsonb,
  evidence jsonb
);
CREATE INDEX ON sampler.domain_rule (verdict, domain);
CREATE INDEX ON sampler.domain_rule (next_check_at);
CREATE INDEX ON sampler.domain_rule (exported_at) WHERE exported_at IS NOT NULL;

CREATE TABLE sampler.judgement_task (
  task_id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  domain text COLLATE "C" NOT NULL UNIQUE,
  kind text NOT NULL CHECK (kind IN ('first', 'signal', 'periodic', 'resample')),
  priority smallint GENERATED ALWAYS AS (CASE kind WHEN 'signal' THEN 0 WHEN 'first' THEN 1 ELSE 2 END) STORED,
  signal text,
  signal_count integer NOT NULL DEFAULT 0,
  attempt_count integer NOT NULL DEFAULT 0,
  last_error text,
  created_at timestamptz NOT NULL,
  run_at timestamptz NOT NULL,
  lease_id uuid,
  leased_by text,
  lease_expires_at timestamptz
);
CREATE INDEX ON sampler.judgement_task (priority, run_at);
CREATE INDEX ON sampler.judgement_task (lease_expires_at) WHERE lease_expires_at IS NOT NULL;

CREATE TABLE sampler.ratio_history (
  domain text COLLATE "C" NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  sampled_at timestamptz NOT NULL,
  kind text NOT NULL,
  signal text,
  verdict sampler.verdict NOT NULL,
  reason_code text NOT NULL,
  ratio double precision,
  drift double precision,
  render_count integer NOT NULL,
  effect text NOT NULL,
  PRIMARY KEY (domain, id)
);

CREATE TABLE sampler.robots_rule (
  domain text COLLATE "C" PRIMARY KEY,
  url text NOT NULL,
  status integer,
  access text NOT NULL,
  fetched_at timestamptz NOT NULL,
  rule_count integer NOT NULL,
  sitemap_count integer NOT NULL,
  copy jsonb NOT NULL
);

CREATE TABLE sampler.domain_claim_task (
  domain text COLLATE "C" PRIMARY KEY,
  claim_hash text NOT NULL,
  claimant text NOT NULL,
  claimed_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL
);
CREATE INDEX ON sampler.domain_claim_task (expires_at);

CREATE TABLE sampler.callback_outbox (
  domain text COLLATE "C" PRIMARY KEY,
  version integer NOT NULL,
  created_at timestamptz NOT NULL,
  send_at timestamptz NOT NULL,
  attempt_count integer NOT NULL DEFAULT 0,
  last_error text,
  lease_id uuid,
  leased_by text
);
CREATE INDEX ON sampler.callback_outbox (send_at);
CREATE INDEX ON sampler.callback_outbox (created_at);

CREATE TABLE sampler.audit_log (
  domain text COLLATE "C" NOT NULL,
  id bigint GENERATED ALWAYS AS IDENTITY,
  at timestamptz NOT NULL,
  actor text NOT NULL,
  action text NOT NULL,
  verdict_before sampler.verdict NOT NULL,
  verdict_after sampler.verdict NOT NULL,
  reason text,
  PRIMARY KEY (domain, id)
);

CREATE TABLE sampler.daily_tally (
  day date NOT NULL,
  name text NOT NULL,
  amount bigint NOT NULL,
  PRIMARY KEY (day, name)
);

CREATE TABLE sampler.browser_session (
  secret_hash text PRIMARY KEY,
  name text NOT NULL,
  expires_at timestamptz NOT NULL
);
