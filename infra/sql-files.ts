import { readdirSync, readFileSync } from 'node:fs';
import { PACKAGE_ROOT } from './package-files.ts';

type Engine = 'postgres' | 'clickhouse';

export interface Migration {
  name: string;
  sql: string;
}

const SQL_ROOT = new URL('sql/', PACKAGE_ROOT);

/**
 * A long statement from `sql/<engine>/statements/<name>.sql`. `parts` gives the SQL, never a user's value, that stands
 * for a `$name` in it. Call it once, at the top of a module.
 */
export function statement(engine: Engine, name: string, parts: Record<string, string> = {}): string {
  const text = readFileSync(new URL(`${engine}/statements/${name}.sql`, SQL_ROOT), 'utf8');
  return text.replace(/\$\w+/g, (part) => parts[part] ?? part);
}

export function migrationsOf(store: Engine | 'sampler'): Migration[] {
  const folder = new URL(`${store}/migrations/`, SQL_ROOT);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.sql'))
    .sort()
    .map((file) => ({ name: file.replace(/\.sql$/, ''), sql: readFileSync(new URL(file, folder), 'utf8') }));
}
