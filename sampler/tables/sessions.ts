import { DAY } from '../../core/clock.ts';
import { hashSecret, newSecret } from '../../infra/http/credentials.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { after } from './values.ts';

export const SESSION_LIFETIME_MS = 14 * DAY;

// With the token in the hash, replacing the token ends every session.
const hashOf = (secret: string, adminToken: string) => hashSecret(`${secret} ${adminToken}`);

export async function openSession(db: Queryable, now: Date, adminToken: string, name: string): Promise<string> {
  const secret = newSecret();
  await db.query(sql`DELETE FROM sampler.browser_session WHERE expires_at <= ${now}`);
  await db.query(sql`
    INSERT INTO sampler.browser_session VALUES (${hashOf(secret, adminToken)}, ${name}, ${after(now, SESSION_LIFETIME_MS)})`);
  return secret;
}

export async function nameOfSession(
  db: Queryable,
  now: Date,
  adminToken: string,
  secret: string,
): Promise<string | undefined> {
  const [session] = await db.query<{ name: string }>(sql`
    SELECT name FROM sampler.browser_session WHERE secret_hash = ${hashOf(secret, adminToken)} AND expires_at > ${now}`);
  return session?.name;
}

export async function closeSession(db: Queryable, adminToken: string, secret: string): Promise<void> {
  await db.query(sql`DELETE FROM sampler.browser_session WHERE secret_hash = ${hashOf(secret, adminToken)}`);
}
