import { recordAudit, type AuditEntry } from '../../people/audit/record-audit.ts';
import { idText } from '../../core/contracts/common.ts';
import type { NewSavedQuery, SavedQueriesQuery, SavedQuery, SavedQueryChange } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { may, type Actor } from '../../core/roles.ts';
import { anyCasePattern } from '../../infra/postgres/any-case.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import type { Stores } from '../../infra/stores.ts';

type Context = Pick<Stores, 'db' | 'clock'>;

// Every statement starts with the two parameters of `callerOf`.
const callerOf = (actor: Actor) => [actor.userId ?? `token ${actor.name}`, may(actor.role, 'administer')];
const COLUMNS = `saved_query_id, name, description, query, is_shared, owner, created_at, updated_at,
  (owner_key = $1 OR $2::boolean) AS can_change`;
const VISIBLE = `SELECT ${COLUMNS} FROM saved_query WHERE (owner_key = $1 OR is_shared)`;

/** The caller's own and all shared ones, newest first. */
export async function listSavedQueries(
  db: Queryable,
  actor: Actor,
  request: SavedQueriesQuery,
): Promise<Page<SavedQuery>> {
  const { keyword, page_size, page_token } = request;
  const rows = await db.query<SavedQuery>(
    `${VISIBLE} AND ($3::text IS NULL OR saved_query_id < $3) AND ($4::text IS NULL OR name ~ $4 OR description ~ $4)
     ORDER BY saved_query_id DESC LIMIT $5`,
    [...callerOf(actor), readPageToken(page_token, idText), keyword ? anyCasePattern(keyword) : null, page_size + 1],
  );
  return toPage(rows, page_size, (row) => row.saved_query_id);
}

export async function readSavedQuery(
  db: Queryable,
  actor: Actor,
  id: string,
  lock: '' | 'FOR UPDATE' = '',
): Promise<SavedQuery> {
  const [saved] = await db.query<SavedQuery>(`${VISIBLE} AND saved_query_id = $3 ${lock}`, [...callerOf(actor), id]);
  if (!saved) throw new AppError('not_found', 'SAVED_QUERY_NOT_FOUND', `There is no saved query ${id}.`);
  return saved;
}

export function saveQuery({ db, clock }: Context, actor: Actor, fields: NewSavedQuery): Promise<SavedQuery> {
  const { name, query, description = '', is_shared = false } = fields;
  return db.transaction(async (tx) => {
    const saved = onlyRow(
      await tx.query<SavedQuery>(
        `INSERT INTO saved_query (owner_key, saved_query_id, owner, name, description, query, is_shared, created_at, updated_at)
         VALUES ($1, $3, $4, $5, $6, $7, $8, $9, $9) RETURNING ${COLUMNS}`,
        [...callerOf(actor), newId('sql'), actor.name, name, description, query, is_shared, clock.now()],
      ),
    );
    await audit(tx, actor, clock.now(), { action: 'saved_query.create', after_value: saved });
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
    const { name, description, query, is_shared } = { ...before, ...change };
    const after = onlyRow(
      await tx.query<SavedQuery>(
        `UPDATE saved_query SET name = $4, description = $5, query = $6, is_shared = $7, updated_at = $8
         WHERE saved_query_id = $3 RETURNING ${COLUMNS}`,
        [...callerOf(actor), id, name, description, query, is_shared, clock.now()],
      ),
    );
    await audit(tx, actor, clock.now(), { action: 'saved_query.change', before_value: before, after_value: after });
    return after;
  });
}

export function deleteSavedQuery({ db, clock }: Context, actor: Actor, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    const before = await lockChangeable(tx, actor, id);
    await tx.query('DELETE FROM saved_query WHERE saved_query_id = $1', [id]);
    await audit(tx, actor, clock.now(), { action: 'saved_query.delete', before_value: before });
  });
}

async function lockChangeable(tx: Transaction, actor: Actor, id: string): Promise<SavedQuery> {
  const saved = await readSavedQuery(tx, actor, id, 'FOR UPDATE');
  if (saved.can_change) return saved;
  throw new AppError(
    'forbidden',
    'NOT_THE_OWNER',
    `Only ${saved.owner} or an admin can change this query. Save a copy.`,
  );
}

const audit = (tx: Transaction, actor: Actor, at: Date, entry: AuditEntry) =>
  recordAudit(tx, { actor: actor.name, at, package_id: null }, [entry]);
