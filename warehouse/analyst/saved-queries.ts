import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type {
  NewSavedQuery,
  SavedQueriesQuery,
  SavedQuery,
  SavedQueryChange,
  SqlParameters,
} from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { may, type Actor } from '../../core/roles.ts';
import { placeholdersOf } from '../../core/sql-parameters.ts';
import { isOfType } from '../../core/sql-values.ts';
import { anyCasePattern, onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { allOf, asJson, empty, sql, type Sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordOwnAudit } from '../../people/audit.ts';
import { isQueryOpenTo, ownerKeyOf } from '../../people/sharing.ts';
import { mistyped } from './bind-parameters.ts';

type Context = Pick<Stores, 'db' | 'clock'>;

const columnsFor = (
  actor: Actor,
) => sql`saved_query_id, name, description, query, parameters, chart, is_shared, owner, created_at, updated_at,
  (owner_key = ${ownerKeyOf(actor)} OR ${may(actor.role, 'administer')}::boolean) AS can_change`;

const selectVisible = (actor: Actor, condition: Sql) =>
  sql`SELECT ${columnsFor(actor)} FROM saved_query WHERE ${isQueryOpenTo(ownerKeyOf(actor))} AND ${condition}`;

/** The values that the query takes. A wrong one is refused if it was just given, and otherwise was outdated by the query. */
function defaultsOf(query: string, given: SqlParameters | undefined, kept: SqlParameters = {}): SqlParameters {
  const values = given ?? kept;
  const used = placeholdersOf(query).filter(({ name }) => Object.hasOwn(values, name));
  const wrong = used.filter(({ name, type }) => !isOfType(type, values[name]));
  if (given && wrong[0]) throw mistyped(wrong[0], values[wrong[0].name]);
  return Object.fromEntries(used.filter((one) => !wrong.includes(one)).map(({ name }) => [name, values[name] ?? null]));
}

/** The caller's own and all shared ones, newest first. */
export async function listSavedQueries(
  db: Queryable,
  actor: Actor,
  request: SavedQueriesQuery,
): Promise<Page<SavedQuery>> {
  const { keyword, page_size, page_token } = request;
  const after = readPageToken(page_token, idText);
  const pattern = keyword && anyCasePattern(keyword);
  const isListed = allOf(
    after && sql`saved_query_id < ${after}`,
    pattern && sql`name ~ ${pattern} OR description ~ ${pattern}`,
  );
  const rows = await db.query<SavedQuery>(
    sql`${selectVisible(actor, isListed)} ORDER BY saved_query_id DESC LIMIT ${page_size + 1}`,
  );
  return toPage(rows, page_size, (row) => row.saved_query_id);
}

export async function readSavedQuery(db: Queryable, actor: Actor, id: string, lock = empty): Promise<SavedQuery> {
  const [saved] = await db.query<SavedQuery>(sql`${selectVisible(actor, sql`saved_query_id = ${id}`)} ${lock}`);
  if (!saved) throw new AppError('not_found', 'SAVED_QUERY_NOT_FOUND', `There is no saved query ${id}.`);
  return saved;
}

/** Those of these that the caller can open. */
export const findSavedQueries = (db: Queryable, actor: Actor, ids: string[]): Promise<SavedQuery[]> =>
  db.query<SavedQuery>(selectVisible(actor, sql`saved_query_id = ANY (${ids}::text[])`));

/** Whether or not the caller can open it, which `is_open` tells. */
export async function findAnySavedQuery(db: Queryable, actor: Actor, id: string) {
  const [saved] = await db.query<SavedQuery & { owner_key: string; is_open: boolean }>(sql`
    SELECT ${columnsFor(actor)}, owner_key, ${isQueryOpenTo(ownerKeyOf(actor))} AS is_open
    FROM saved_query WHERE saved_query_id = ${id}`);
  return saved;
}

export function saveQuery({ db, clock }: Context, actor: Actor, fields: NewSavedQuery): Promise<SavedQuery> {
  const { name, query, description = '', chart = null, is_shared = false } = fields;
  const parameters = defaultsOf(query, fields.parameters);
  return db.transaction(async (tx) => {
    const now = clock.now();
    const saved = onlyRow(
      await tx.query<SavedQuery>(
        sql`INSERT INTO saved_query (owner_key, saved_query_id, owner, name, description, query, parameters, chart,
           is_shared, created_at, updated_at)
         VALUES (${ownerKeyOf(actor)}, ${newId('sql')}, ${actor.name}, ${name}, ${description}, ${query},
           ${asJson(parameters)}, ${asJson(chart)}, ${is_shared}, ${now}, ${now})
         RETURNING ${columnsFor(actor)}`,
      ),
    );
    await recordOwnAudit(tx, actor, clock.now(), { action: 'saved_query.create', after_value: saved });
    return saved;
  });
}

export function changeSavedQuery(
  { db, clock }: Context,
  actor: Actor,
  id: string,
  change: SavedQueryChange,
): Promise<SavedQuery> {
  return db.transaction(async (tx) => {
    const before = await lockChangeable(tx, actor, id);
    const { name, description, query, chart, is_shared } = { ...before, ...change };
    const parameters = defaultsOf(query, change.parameters, before.parameters);
    const after = onlyRow(
      await tx.query<SavedQuery>(
        sql`UPDATE saved_query
         SET name = ${name}, description = ${description}, query = ${query}, is_shared = ${is_shared},
           parameters = ${asJson(parameters)}, chart = ${asJson(chart)}, updated_at = ${clock.now()}
         WHERE saved_query_id = ${id} RETURNING ${columnsFor(actor)}`,
      ),
    );
    await recordOwnAudit(tx, actor, clock.now(), {
      action: 'saved_query.change',
      before_value: before,
      after_value: after,
    });
    return after;
  });
}

export function deleteSavedQuery({ db, clock }: Context, actor: Actor, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    const before = await lockChangeable(tx, actor, id);
    await tx.query(sql`DELETE FROM saved_query WHERE saved_query_id = ${id}`);
    await recordOwnAudit(tx, actor, clock.now(), { action: 'saved_query.delete', before_value: before });
  });
}

async function lockChangeable(tx: Transaction, actor: Actor, id: string): Promise<SavedQuery> {
  const saved = await readSavedQuery(tx, actor, id, sql`FOR UPDATE`);
  if (saved.can_change) return saved;
  throw new AppError(
    'forbidden',
    'NOT_THE_OWNER',
    `Only ${saved.owner} or an admin can change this query. Save a copy.`,
  );
}
