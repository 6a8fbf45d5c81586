import { DAY, type Clock } from '../core/clock.ts';
import { hashSecret, newSecret } from '../infra/http/secrets.ts';
import type { Queryable } from '../infra/postgres/database.ts';

export const BROWSER_LIFETIME_MS = 365 * DAY;
const MAX_BROWSERS_PER_USER = 20;

/** The value of a cookie that shows that this user has signed in here before. It grants no access. */
export async function rememberBrowser(db: Queryable, clock: Clock, userId: string, previous?: string): Promise<string> {
  const secret = newSecret();
  await db.query(
    `DELETE FROM known_browser WHERE secret_hash = $2 OR secret_hash IN
       (SELECT secret_hash FROM known_browser WHERE user_id = $1 ORDER BY expires_at DESC OFFSET $3)`,
    [userId, hashSecret(previous ?? ''), MAX_BROWSERS_PER_USER - 1],
  );
  await db.query('INSERT INTO known_browser (secret_hash, user_id, expires_at) VALUES ($1, $2, $3)', [
    hashSecret(secret),
    userId,
    new Date(clock.now().getTime() + BROWSER_LIFETIME_MS),
  ]);
  return secret;
}

export async function isKnownBrowser(db: Queryable, clock: Clock, userId: string, secret: string): Promise<boolean> {
  const rows = await db.query(
    'SELECT 1 FROM known_browser WHERE secret_hash = $1 AND user_id = $2 AND expires_at > $3',
    [hashSecret(secret), userId, clock.now()],
  );
  return rows.length > 0;
}
