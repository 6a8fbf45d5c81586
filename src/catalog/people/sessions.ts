import { DAY, type Clock } from '../../core/clock.ts';
import type { SignInRequest } from '../../core/contracts/people.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../storage/database.ts';
import { DECOY_HASH, isPasswordOf } from './passwords.ts';
import { hashSecret, newSecret } from './secrets.ts';
import { findUser, type User } from './users.ts';

export const SESSION_LIFETIME_MS = 14 * DAY;

export interface Session {
  actor: Actor;
  /** The cookie's value. */
  secret: string;
}

export async function signIn(db: Queryable, clock: Clock, { username, password }: SignInRequest): Promise<Session> {
  const user = await findUser(db, username);
  // An unknown name costs a hash too, so the delay does not tell which names exist.
  const isRight = await isPasswordOf(user?.password_hash ?? DECOY_HASH, password);
  if (!user || !isRight) throw new AppError('unauthenticated', 'WRONG_CREDENTIALS', 'Wrong username or password.');
  return openSession(db, clock, user);
}

export async function openSession(db: Queryable, clock: Clock, user: User): Promise<Session> {
  const secret = newSecret();
  const now = clock.now();
  await db.query('DELETE FROM user_session WHERE expires_at <= $1', [now]);
  await db.query('INSERT INTO user_session (secret_hash, user_id, created_at, expires_at) VALUES ($1, $2, $3, $4)', [
    hashSecret(secret),
    user.user_id,
    now,
    new Date(now.getTime() + SESSION_LIFETIME_MS),
  ]);
  return { actor: { name: user.username, role: user.role, userId: user.user_id }, secret };
}

export async function actorOfSession(db: Queryable, clock: Clock, secret: string): Promise<Actor | undefined> {
  const [actor] = await db.query<Actor>(
    `SELECT username AS name, role, user_id AS "userId"
     FROM user_session JOIN app_user USING (user_id) WHERE secret_hash = $1 AND expires_at > $2`,
    [hashSecret(secret), clock.now()],
  );
  return actor;
}

export async function closeSession(db: Queryable, secret: string): Promise<void> {
  await db.query('DELETE FROM user_session WHERE secret_hash = $1', [hashSecret(secret)]);
}
