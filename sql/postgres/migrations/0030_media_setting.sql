-- An admin's choices about media. No row means the defaults. Written by server/media/settings.ts.
CREATE TABLE media_setting (
  is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
  allows_outside_thumbnails boolean NOT NULL DEFAULT false
);
