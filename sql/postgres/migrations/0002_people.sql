-- Who may come in. Written by catalog/people. No secret is stored, only its hash.

CREATE DOMAIN role_name AS text CHECK (VALUE IN ('viewer', 'analyst', 'operator', 'engineer', 'admin', 'worker'));

CREATE TABLE app_user (
  user_id text PRIMARY KEY,
  username text NOT NULL,
  role role_name NOT NULL,
  password_hash text NOT NULL,
  is_disabled boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL,
  last_sign_in_at timestamptz
);
CREATE UNIQUE INDEX app_user_username ON app_user (lower(username));

CREATE TABLE user_session (
  secret_hash text PRIMARY KEY,
  user_id text NOT NULL REFERENCES app_user ON DELETE CASCADE,
  created_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL
);
CREATE INDEX user_session_user ON user_session (user_id);

CREATE TABLE api_token (
  token_id text PRIMARY KEY,
  name text NOT NULL,
  role role_name NOT NULL,
  secret_hash text NOT NULL UNIQUE,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL,
  last_used_at timestamptz,
  revoked_at timestamptz
);

-- At most one row: the link that the latest start printed.
CREATE TABLE setup_token (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  secret_hash text NOT NULL
);

-- Recent password checks that failed or are still running.
CREATE TABLE sign_in_attempt (
  attempt_id text PRIMARY KEY,
  -- A hash, because people type passwords into the name field.
  name_hash text NOT NULL,
  address text NOT NULL,
  attempted_at timestamptz NOT NULL
);
CREATE INDEX sign_in_attempt_name ON sign_in_attempt (name_hash);
CREATE INDEX sign_in_attempt_address ON sign_in_attempt (address);

-- Where a user has signed in before. Failures elsewhere do not lock them out there.
CREATE TABLE known_browser (
  secret_hash text PRIMARY KEY,
  user_id text NOT NULL REFERENCES app_user ON DELETE CASCADE,
  expires_at timestamptz NOT NULL
);
CREATE INDEX known_browser_user ON known_browser (user_id);
