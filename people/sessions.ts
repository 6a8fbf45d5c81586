import { DAY, type Clock } from '../core/clock.ts';
import type { SignInRequest } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import type { Actor } from '../core/roles.ts';
import { hashSecret, newSecret } from '../infra/http/secrets.ts';
import type { Database, Queryable, Transaction } from '../infra/postgres/database.ts';
import { isKnownBrowser, rememberBrowser } from './known-browsers.ts';
import { decoyHash, isPasswordOf } from './passwords.ts';
import { limitAttempts } from './sign-in-limit.ts';
import { findUser } from './users.ts';

export const SESSION_LIFETIME_MS = 14 * DAY;

export interface Session {
  actor: Actor;
  /** The session cookie's value. */
  secret: string;
  browserSecret: string;
}

export interface Visitor {
  address: string;
  browserSecret: string | undefined;
}

const wrongCredentials = () => new AppError('unauthenticated', 'WRONG_CREDENTIALS', 'Wrong username or password.');

export async function signIn(
  db: Database,
  clock: Clock,
  { username, password }: SignInRequest,
  { address, browserSecret }: Visitor,
): Promise<Session> {
  const user = await findUser(db, username);
  const isKnown = browserSecret && (await isKnownBrowser(db, clock, user?.user_id ?? '', browserSecret));
  const guesser = isKnown ? { ownKey: hashSecret(browserSecret) } : { username, address };
  // An unknown or disabled name costs a hash too, so the delay does not tell which names exist.
  const hash = user && !user.is_disabled ? user.password_hash : decoyHash();
  const isRight = await limitAttempts(db, clock, guesser, () => isPasswordOf(hash, password));
  if (!user || !isRight) throw wrongCredentials();
  return db.transaction((tx) => openSession(tx, clock, user.user_id, hash, browserSecret));
}

/** `passwordHash` is the one that was checked: a password that has been replaced since opens nothing. */
export async function openSession(
  tx: Transaction,
  clock: Clock,
  userId: string,
  passwordHash: string,
  browserSecret?: string,
): Promise<Session> {
  const now = clock.now();
  const [actor] = await tx.query<Actor>(
    `UPDATE app_user SET last_sign_in_at = $3 WHERE user_id = $1 AND password_hash = $2 AND NOT is_disabled
     RETURNING username AS name, role, user_id AS "userId"`,
    [userId, passwordHash, now],
  );
  if (!actor) throw wrongCredentials();
  const secret = newSecret();
  await tx.query('DELETE FROM user_session WHERE user_id = $1 AND expires_at <= $2', [userId, now]);
  await tx.query('INSERT INTO user_session (secret_hash, user_id, created_at, expires_at) VALUES ($1, $2, $3, $4)', [
    hashSecret(secret),
    userId,
    now,
    new Date(now.getTime() + SESSION_LIFETIME_MS),
  ]);
  return { actor, secret, browserSecret: await rememberBrowser(tx, clock, userId, browserSecret) };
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

export async function closeSessionsOf(db: Queryable, userId: string): Promise<void> {
  await db.query('DELETE FROM user_session WHERE user_id = $1', [userId]);
}
