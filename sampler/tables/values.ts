import { toStorableJson } from '../../core/text.ts';
import { sql, type Sql } from '../../infra/postgres/sql.ts';

export const after = (time: Date, ms: number): Date => new Date(time.getTime() + ms);

/** A site's text may hold what Postgres refuses. */
export const jsonb = (value: object | null): Sql => sql`${value && toStorableJson(value)}::text::jsonb`;
