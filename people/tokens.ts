import { MINUTE, type Clock } from '../core/clock.ts';
import { idText } from '../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import type { IssuedToken, Token, TokenRequest, TokensQuery } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { Actor } from '../core/roles.ts';
import { hashSecret, newSecret } from '../infra/http/credentials.ts';
import { onlyRow, type Database, type Queryable } from '../infra/postgres/database.ts';
import { allOf, sql } from '../infra/postgres/sql.ts';
import { recordAudit } from './audit.ts';
import { refuseReservedName } from './users.ts';

// A busy worker must not cause a write with each request.
const LAST_USED_PRECISION_MS = MINUTE;

export function issueToken(
  db: Database,
  clock: Clock,
  actor: Actor,
  { name, role }: TokenRequest,
): Promise<IssuedToken> {
  refuseReservedName(name);
  // The prefix lets a secret scanner recognize a leaked token.
  const token = `cbk_${newSecret()}`;
  const token_id = newId('tok');
  const at = clock.now();
  return db.transaction(async (tx) => {
    const rows = await tx.query<Omit<IssuedToken, 'token'>>(sql`
      INSERT INTO api_token (token_id, name, role, secret_hash, created_by, created_at)
      VALUES (${token_id}, ${name}, ${role}, ${hashSecret(token)}, ${actor.name}, ${at})
      RETURNING token_id, name, role, created_at
    `);
    await recordAudit(tx, { actor: actor.name, at, package_id: null }, [
      { action: 'token.create', after_value: { token_id, name, role } },
    ]);
    return { ...onlyRow(rows), token };
  });
}

/** Newest first. */
export async function listTokens(db: Queryable, { page_size, page_token, status }: TokensQuery): Promise<Page<Token>> {
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`token_id < ${after}`,
    status && (status === 'active' ? sql`revoked_at IS NULL` : sql`revoked_at IS NOT NULL`),
  );
  const rows = await db.query<Token>(sql`
    SELECT token_id, name, role, created_by, created_at, last_used_at, revoked_at FROM api_token
    WHERE ${filter} ORDER BY token_id DESC LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (token) => token.token_id);
}

export function revokeToken(db: Database, clock: Clock, actor: Actor, token_id: string): Promise<void> {
  return db.transaction(async (tx) => {
    const [token] = await tx.query<Pick<Token, 'name' | 'role' | 'revoked_at'>>(
      sql`SELECT name, role, revoked_at FROM api_token WHERE token_id = ${token_id} FOR UPDATE`,
    );
    if (!token) throw new AppError('not_found', 'TOKEN_NOT_FOUND', 'There is no token with this id.');
    if (token.revoked_at) return;
    const at = clock.now();
    await tx.query(sql`UPDATE api_token SET revoked_at = ${at} WHERE token_id = ${token_id}`);
    await recordAudit(tx, { actor: actor.name, at, package_id: null }, [
      { action: 'token.revoke', before_value: { token_id, name: token.name, role: token.role } },
    ]);
  });
}

export async function actorOfToken(db: Queryable, clock: Clock, secret: string): Promise<Actor | undefined> {
  const [token] = await db.query<Pick<Token, 'token_id' | 'name' | 'role' | 'last_used_at'>>(sql`
    SELECT token_id, name, role, last_used_at FROM api_token
    WHERE secret_hash = ${hashSecret(secret)} AND revoked_at IS NULL
  `);
  if (!token) return undefined;
  const now = clock.now();
  if (!token.last_used_at || now.getTime() - Date.parse(token.last_used_at) >= LAST_USED_PRECISION_MS) {
    await db.query(sql`UPDATE api_token SET last_used_at = ${now} WHERE token_id = ${token.token_id}`);
  }
  return { name: token.name, role: token.role, userId: null };
}
