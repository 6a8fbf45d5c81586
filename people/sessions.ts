import { DAY, type Clock } from '../core/clock.ts';
import type { SignInRequest } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import type { Actor } from '../core/roles.ts';
import { hashSecret, newSecret } from '../infra/http/credentials.ts';
import type { Database, Queryable, Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { decoyHash, isPasswordOf, limitAttempts } from './passwords.ts';
import { findUser } from './users.ts';

export const SESSION_LIFETIME_MS = 14 * DAY;

export interface Session {
  actor: Actor;
  /** The session cookie's value. */
  secret: string;
  browserSecret: string;
}

interface Visitor {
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
  const requester = isKnown ? { ownKey: hashSecret(browserSecret) } : { username, address };
  // An unknown, disabled or company user's name costs a hash too, so the delay does not tell which names exist.
  const hash = user?.password_hash && !user.is_disabled ? user.password_hash : decoyHash();
  const isRight = await limitAttempts(db, clock, requester, () => isPasswordOf(hash, password));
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
  const [actor] = await tx.query<Actor>(sql`
    UPDATE app_user SET last_sign_in_at = ${now}
    WHERE user_id = ${userId} AND password_hash = ${passwordHash} AND NOT is_disabled
    RETURNING username AS name, role, user_id AS "userId"
  `);
  if (!actor) throw wrongCredentials();
  const secret = await storeSession(tx, now, userId, SESSION_LIFETIME_MS);
  return { actor, secret, browserSecret: await rememberBrowser(tx, clock, userId, browserSecret) };
}

/** Returns the session cookie's value. */
export async function storeSession(tx: Transaction, now: Date, userId: string, lifetimeMs: number): Promise<string> {
  const secret = newSecret();
  await tx.query(sql`DELETE FROM user_session WHERE user_id = ${userId} AND expires_at <= ${now}`);
  await tx.query(sql`
    INSERT INTO user_session (secret_hash, user_id, created_at, expires_at)
    VALUES (${hashSecret(secret)}, ${userId}, ${now}, ${new Date(now.getTime() + lifetimeMs)})
  `);
  return secret;
}

export async function actorOfSession(db: Queryable, clock: Clock, secret: string): Promise<Actor | undefined> {
  const [actor] = await db.query<Actor>(sql`
    SELECT username AS name, role, user_id AS "userId"
    FROM user_session JOIN app_user USING (user_id)
    WHERE secret_hash = ${hashSecret(secret)} AND expires_at > ${clock.now()}
  `);
  return actor;
}

export async function closeSession(db: Queryable, secret: string): Promise<void> {
  await db.query(sql`DELETE FROM user_session WHERE secret_hash = ${hashSecret(secret)}`);
}

export async function closeSessionsOf(db: Queryable, userId: string): Promise<void> {
  await db.query(sql`DELETE FROM user_session WHERE user_id = ${userId}`);
}

export const BROWSER_LIFETIME_MS = 365 * DAY;
const MAX_BROWSERS_PER_USER = 20;

/** The value of a cookie that shows that this user has signed in here before. It grants no access. */
async function rememberBrowser(db: Queryable, clock: Clock, userId: string, previous?: string): Promise<string> {
  const secret = newSecret();
  await db.query(sql`
    DELETE FROM known_browser WHERE secret_hash = ${hashSecret(previous ?? '')} OR secret_hash IN
      (SELECT secret_hash FROM known_browser WHERE user_id = ${userId}
       ORDER BY expires_at DESC OFFSET ${MAX_BROWSERS_PER_USER - 1})
  `);
  await db.query(sql`
    INSERT INTO known_browser (secret_hash, user_id, expires_at)
    VALUES (${hashSecret(secret)}, ${userId}, ${new Date(clock.now().getTime() + BROWSER_LIFETIME_MS)})
  `);
  return secret;
}

async function isKnownBrowser(db: Queryable, clock: Clock, userId: string, secret: string): Promise<boolean> {
  const rows = await db.query(sql`
    SELECT 1 FROM known_browser
    WHERE secret_hash = ${hashSecret(secret)} AND user_id = ${userId} AND expires_at > ${clock.now()}
  `);
  return rows.length > 0;
}
