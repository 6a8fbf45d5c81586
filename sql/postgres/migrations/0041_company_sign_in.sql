-- A user has either a password, or an identity at an OpenID Connect provider.
ALTER TABLE app_user
  ALTER COLUMN password_hash DROP NOT NULL,
  ADD COLUMN oidc_issuer text,
  ADD COLUMN oidc_subject text,
  ADD COLUMN tokens_valid_until timestamptz,
  ADD CONSTRAINT app_user_one_way_in CHECK (
    num_nonnulls(oidc_issuer, oidc_subject, tokens_valid_until) = CASE WHEN password_hash IS NULL THEN 3 ELSE 0 END
  );
CREATE UNIQUE INDEX app_user_oidc_identity ON app_user (oidc_issuer, oidc_subject);
