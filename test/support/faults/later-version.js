// Preloaded with --import, this makes the service a later version: each store gets VERSIONS_LATER more migrations.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const MIGRATIONS = {
  // Fails if any of it is run twice.
  postgres: (name) => `
    CREATE TABLE ${name} AS SELECT package_id FROM strategy_package;
    ALTER TABLE warehouse_state ADD COLUMN ${name} integer;`,
  clickhouse: (name) => `
    CREATE TABLE IF NOT EXISTS ${name} (run_id String) ENGINE ReplacingMergeTree ORDER BY run_id;
    INSERT INTO ${name} SELECT run_id FROM report;
    ALTER TABLE run_current MODIFY COMMENT '${name}';`,
};
const FILES = Array.from({ length: Number(process.env.VERSIONS_LATER) }, (_, index) => `later_${index}.sql`);

const { readdirSync, readFileSync } = fs;
fs.readdirSync = (path, ...rest) => [
  ...readdirSync(path, ...rest),
  ...(/\/sql\/(postgres|clickhouse)\/migrations\/$/.test(path) ? FILES : []),
];
fs.readFileSync = (path, ...rest) => {
  const [, store, name] = /\/sql\/(\w+)\/migrations\/(later_\d+)\.sql$/.exec(path) ?? [];
  return name ? MIGRATIONS[store](name) : readFileSync(path, ...rest);
};
syncBuiltinESMExports();
