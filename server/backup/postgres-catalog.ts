import { LEDGERS } from '../../infra/migrations/applied-migrations.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';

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

/** The tables that share the schema and the owner of the store's migration table, each with its stored columns. */
export const tablesOf = (db: Queryable, store: PostgresStore) =>
  db.query<PostgresTable>(sql`
    SELECT
      t.relname::text AS name,
      t.oid::regclass::text AS identifier,
      (
        SELECT json_agg(
          json_build_object('name', attname, 'identifier', quote_ident(attname), 'type', format_type(atttypid, atttypmod))
          ORDER BY attnum
        )
        FROM pg_attribute
        WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
      ) AS columns
    FROM pg_class ledger
    JOIN pg_class t USING (relnamespace, relowner)
    WHERE ledger.oid = ${LEDGERS[store]}::text::regclass AND t.oid <> ledger.oid AND t.relkind = 'r'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = t.oid AND deptype = 'e')
    ORDER BY t.relname`);

/** The sequences, found in the same way. One that was never used has no value. */
export const sequencesOf = (db: Queryable, store: PostgresStore) =>
  db.query<Named & { value: string | null }>(sql`
    SELECT s.relname::text AS name, s.oid::regclass::text AS identifier, pg_sequence_last_value(s.oid)::text AS value
    FROM pg_class ledger
    JOIN pg_class s USING (relnamespace, relowner)
    WHERE ledger.oid = ${LEDGERS[store]}::text::regclass AND s.relkind = 'S'
    ORDER BY s.relname`);
