// A token is an admin's, with a name and a role of its own, or a personal one, which acts as the user who made it.
import { MINUTE, type Clock } from '../core/clock.ts';
import { idText } from '../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import type { IssuedToken, Token, TokenRequest, TokensQuery } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { Actor } from '../core/roles.ts';
import { hashSecret, newSecret } from '../infra/http/credentials.ts';
import { onlyRow, type Database, type Queryable, type Transaction } from '../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../infra/postgres/sql.ts';
import { recordAudit } from './audit.ts';
import { refuseReservedName } from './users.ts';

// A busy worker must not cause a write with each request.
const LAST_USED_PRECISION_MS = MINUTE;
const MAX_PERSONAL_TOKENS = 20;

const WITH_OWNERS = sql`api_token t LEFT JOIN app_user u USING (user_id)`;
const ROLE = sql`coalesce(u.role, t.role)::text AS role`;

/** A leaked personal token must not be able to leave a way in that outlasts its revocation. */
export function refusePersonalToken({ isPersonalToken }: Actor): void {
  if (!isPersonalToken) return;
  const message =
    'A personal token cannot make a token or a user, set a password or a role, or enable a user. Sign in to do that.';
  throw new AppError('forbidden', 'SIGN_IN_NEEDED', message);
}

export function requireUserId({ userId }: Actor): string {
  if (userId) return userId;
  throw new AppError('conflict', 'NOT_A_USER', 'This token belongs to no user. Sign in as one.');
}

async function insertToken(
  tx: Transaction,
  clock: Clock,
  actor: Actor,
  { name, role }: TokenRequest,
  user_id: string | null,
): Promise<IssuedToken> {
  // The prefix lets a secret scanner recognize a leaked token.
  const token = `cbk_${newSecret()}`;
  const token_id = newId('tok');
  const at = clock.now();
  const rows = await tx.query<Omit<IssuedToken, 'token'>>(sql`
    INSERT INTO api_token (token_id, name, role, secret_hash, created_by, created_at, user_id)
    VALUES (${token_id}, ${name}, ${role}, ${hashSecret(token)}, ${actor.name}, ${at}, ${user_id})
    RETURNING token_id, name, role, created_at
  `);
  await recordAudit(tx, { actor: actor.name, at, package_id: null }, [
    { action: 'token.create', after_value: { token_id, name, role, ...(user_id && { user_id }) } },
  ]);
  return { ...onlyRow(rows), token };
}

export function issueToken(db: Database, clock: Clock, actor: Actor, request: TokenRequest): Promise<IssuedToken> {
  refusePersonalToken(actor);
  refuseReservedName(request.name);
  return db.transaction((tx) => insertToken(tx, clock, actor, request, null));
}

export function issuePersonalToken(db: Database, clock: Clock, actor: Actor, name: string): Promise<IssuedToken> {
  refusePersonalToken(actor);
  const userId = requireUserId(actor);
  return db.transaction(async (tx) => {
    // Holds off the user's other requests, and an admin who disables them.
    const enabled = await tx.query(
      sql`SELECT FROM app_user WHERE user_id = ${userId} AND NOT is_disabled FOR NO KEY UPDATE`,
    );
    if (enabled.length === 0) throw new AppError('forbidden', 'FORBIDDEN', 'Your user has been disabled.');
    const active = await tx.query(sql`SELECT FROM api_token WHERE user_id = ${userId} AND revoked_at IS NULL`);
    if (active.length >= MAX_PERSONAL_TOKENS) {
      const message = `A user has at most ${MAX_PERSONAL_TOKENS} active tokens. Revoke one first.`;
      throw new AppError('conflict', 'TOO_MANY_TOKENS', message);
    }
    return insertToken(tx, clock, actor, { name, role: actor.role }, userId);
  });
}

/** Newest first: all of them, or the personal ones of `ownerId`. */
export async function listTokens(db: Queryable, query: TokensQuery, ownerId?: string): Promise<Page<Token>> {
  const { page_size, page_token, status } = query;
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`token_id < ${after}`,
    status && (status === 'active' ? sql`revoked_at IS NULL` : sql`revoked_at IS NOT NULL`),
    ownerId && sql`user_id = ${ownerId}`,
  );
  const rows = await db.query<Token>(sql`
    SELECT token_id, name, ${ROLE}, user_id, created_by, t.created_at, last_used_at, revoked_at FROM ${WITH_OWNERS}
    WHERE ${filter} ORDER BY token_id DESC LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (token) => token.token_id);
}

async function revokeWhere(tx: Transaction, at: Date, actor: string, filter: Sql): Promise<void> {
  const revoked = await tx.query<Pick<Token, 'token_id' | 'name' | 'role' | 'user_id'>>(sql`
    UPDATE api_token SET revoked_at = ${at} WHERE ${filter} AND revoked_at IS NULL
    RETURNING token_id, name, role, user_id
  `);
  const entries = revoked.map(({ user_id, ...token }) => ({
    action: 'token.revoke' as const,
    before_value: { ...token, ...(user_id && { user_id }) },
  }));
  await recordAudit(tx, { actor, at, package_id: null }, entries);
}

/** With `ownerId`, only a personal token of that user is found. */
export function revokeToken(db: Database, clock: Clock, actor: Actor, id: string, ownerId?: string): Promise<void> {
  const filter = allOf(sql`token_id = ${id}`, ownerId && sql`user_id = ${ownerId}`);
  return db.transaction(async (tx) => {
    const found = await tx.query(sql`SELECT FROM api_token WHERE ${filter}`);
    if (found.length === 0) throw new AppError('not_found', 'TOKEN_NOT_FOUND', 'There is no token with this id.');
    await revokeWhere(tx, clock.now(), actor.name, filter);
  });
}

export const revokeTokensOf = (tx: Transaction, clock: Clock, actor: string, userId: string): Promise<void> =>
  revokeWhere(tx, clock.now(), actor, sql`user_id = ${userId}`);

export async function actorOfToken(db: Queryable, clock: Clock, secret: string): Promise<Actor | undefined> {
  const now = clock.now();
  const [token] = await db.query<Pick<Token, 'token_id' | 'name' | 'role' | 'user_id' | 'last_used_at'>>(sql`
    SELECT token_id, coalesce(u.username, t.name) AS name, ${ROLE}, user_id, last_used_at FROM ${WITH_OWNERS}
    WHERE secret_hash = ${hashSecret(secret)} AND revoked_at IS NULL AND u.is_disabled IS NOT TRUE
      AND (u.tokens_valid_until IS NULL OR u.tokens_valid_until > ${now})
  `);
  if (!token) return undefined;
  if (!token.last_used_at || now.getTime() - Date.parse(token.last_used_at) >= LAST_USED_PRECISION_MS) {
    await db.query(sql`UPDATE api_token SET last_used_at = ${now} WHERE token_id = ${token.token_id}`);
  }
  return { name: token.name, role: token.role, userId: token.user_id, isPersonalToken: token.user_id !== null };
}
