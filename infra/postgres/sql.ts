// Postgres statements. Whatever stands in `${}` is bound as a value, unless it is itself a statement or `raw`.
import sql, { empty, join, raw, Sql } from 'sql-template-tag';
import { statement } from '../sql-files.ts';

export { empty, join, raw, sql, Sql };

/** A `jsonb` value, or NULL. */
export const asJson = (value: unknown): Sql => sql`${value ? JSON.stringify(value) : null}::text::jsonb`;

/** The conditions that apply, as in `allOf(status && sql`status = ${status}`, …)`. With none, every row passes. */
export function allOf(...conditions: (Sql | false | '' | null | undefined)[]): Sql {
  const given = conditions.filter((condition) => condition instanceof Sql);
  return given.length > 0 ? join(given, ') AND (', '((', '))') : sql`true`;
}

/** A statement from `sql/postgres/statements/`, whose `$name`s take values or fragments. Call it at a module's top. */
export function longStatement<Values extends object>(name: string): (values: Values) => Sql {
  const parts = statement('postgres', name).split(/\$([a-zA-Z]\w*)/);
  const texts = parts.filter((_, index) => index % 2 === 0);
  const names = parts.filter((_, index) => index % 2 === 1);
  return (values) => {
    const missing = names.find((key) => !(key in values));
    if (missing) throw new Error(`The statement ${name} lacks a value for $${missing}`);
    return new Sql(
      texts,
      names.map((key) => values[key as keyof Values]),
    );
  };
}
