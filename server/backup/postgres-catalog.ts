import { LEDGERS } from '../../infra/migrations/applied-migrations.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const TABLES = statement('postgres', 'backup/tables');
const SEQUENCES = statement('postgres', 'backup/sequences');

/** The main service's tables, or the sampler's. */
export type PostgresStore = keyof typeof LEDGERS;

/** An `identifier` is quoted, and safe to put into a statement. */
interface Named {
  name: string;
  identifier: string;
}

export interface PostgresTable extends Named {
  columns: (Named & { type: string })[];
}

export const tablesOf = (db: Queryable, store: PostgresStore) => db.query<PostgresTable>(TABLES, [LEDGERS[store]]);

export const sequencesOf = (db: Queryable, store: PostgresStore) =>
  db.query<Named & { value: string | null }>(SEQUENCES, [LEDGERS[store]]);
