import { readdirSync, readFileSync } from 'node:fs';
import { PACKAGE_ROOT } from './package-files.ts';

type Engine = 'postgres' | 'clickhouse';

export interface Migration {
  name: string;
  sql: string;
}

const SQL_ROOT = new URL('sql/', PACKAGE_ROOT);

/** A long statement from `sql/<engine>/statements/<name>.sql`. Call it once, at the top of a module. */
export const statement = (engine: Engine, name: string): string =>
  readFileSync(new URL(`${engine}/statements/${name}.sql`, SQL_ROOT), 'utf8');

export function migrationsOf(store: Engine | 'sampler'): Migration[] {
  const folder = new URL(`${store}/migrations/`, SQL_ROOT);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.sql'))
    .sort()
    .map((file) => ({ name: file.replace(/\.sql$/, ''), sql: readFileSync(new URL(file, folder), 'utf8') }));
}
