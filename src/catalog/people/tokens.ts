import type { Clock } from '../../core/clock.ts';
import type { IssuedToken, TokenRequest } from '../../core/contracts/people.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import { onlyRow, type Queryable } from '../../storage/database.ts';
import { hashSecret, newSecret } from './secrets.ts';

export async function issueToken(
  db: Queryable,
  clock: Clock,
  actor: Actor,
  { name, role }: TokenRequest,
): Promise<IssuedToken> {
  // The prefix lets a secret scanner recognize a leaked token.
  const token = `cbk_${newSecret()}`;
  const rows = await db.query<Omit<IssuedToken, 'token'>>(
    `INSERT INTO api_token (token_id, name, role, secret_hash, created_by, created_at)
     VALUES ($1, $2, $3, $4, $5, $6) RETURNING token_id, name, role, created_at`,
    [newId('tok'), name, role, hashSecret(token), actor.name, clock.now()],
  );
  return { ...onlyRow(rows), token };
}

export async function actorOfToken(db: Queryable, token: string): Promise<Actor | undefined> {
  const [actor] = await db.query<Actor>(
    'SELECT name, role, NULL AS "userId" FROM api_token WHERE secret_hash = $1 AND revoked_at IS NULL',
    [hashSecret(token)],
  );
  return actor;
}
