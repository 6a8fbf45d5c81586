-- The events of a chart are read by day, and a publish's changes by version, however long the past is.
CREATE INDEX day_revision_by_business_day ON day_revision (business_day);
CREATE INDEX version_source_by_version ON version_source (package_id, version_number);
