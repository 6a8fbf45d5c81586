-- A token that a user made for themselves. It acts as that user, in the role that they have now.
ALTER TABLE api_token ADD COLUMN user_id text REFERENCES app_user ON DELETE CASCADE;
CREATE INDEX api_token_by_user ON api_token (user_id) WHERE user_id IS NOT NULL;
