import type { Actor } from '../core/roles.ts';
import { sql, type Sql } from '../infra/postgres/sql.ts';

export const ownerKeyOf = (actor: Actor) => actor.userId ?? `token ${actor.name}`;

/** The condition on a row of `saved_query` that the owner of this key may open it. */
export const isQueryOpenTo = (ownerKey: string | Sql): Sql => sql`(owner_key = ${ownerKey} OR is_shared)`;
