-- Lists a package's failures without reading the tasks that succeeded.
CREATE INDEX task_failed_by_package ON task (package_id, closed_at, task_id) WHERE status = 'failed';
