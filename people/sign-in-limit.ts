import ipaddr from 'ipaddr.js';
import { MINUTE, SECOND, type Clock } from '../core/clock.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { hashSecret } from '../infra/http/secrets.ts';
import { onlyRow, type Database, type Queryable } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';

const FIND_BLOCKING_ATTEMPT = statement('postgres', 'people/find-blocking-attempt');

const WINDOW_MS = 15 * MINUTE;
const MAX_FOR_NAME_AT_ADDRESS = 5;
// Higher, so that no single address can lock a name.
const MAX_FOR_NAME = 20;
const MAX_FOR_ADDRESS = 50;

/** A stranger, or someone who has shown who they are and so has a count that no stranger can add to. */
export type Guesser = { username: string; address: string } | { ownKey: string };

/** Runs a password check unless too many have failed lately. A refused attempt is not counted. */
export async function limitAttempts(
  db: Database,
  clock: Clock,
  guesser: Guesser,
  check: () => Promise<boolean>,
): Promise<boolean> {
  const [nameHash, address] =
    'ownKey' in guesser ? [guesser.ownKey, guesser.ownKey] : [hashName(guesser.username), networkOf(guesser.address)];
  const attemptId = await countAttempt(db, clock.now(), nameHash, address);
  const isRight = await check().catch(async (error: unknown) => {
    await db.query('DELETE FROM sign_in_attempt WHERE attempt_id = $1', [attemptId]);
    throw error;
  });
  if (isRight) await db.query('DELETE FROM sign_in_attempt WHERE name_hash = $1 AND address = $2', [nameHash, address]);
  return isRight;
}

export async function forgetFailuresOf(db: Queryable, username: string): Promise<void> {
  await db.query('DELETE FROM sign_in_attempt WHERE name_hash = $1', [hashName(username)]);
}

// Counted before the check, so that guesses sent all at once cannot pass the limit together.
function countAttempt(db: Database, now: Date, nameHash: string, address: string): Promise<string> {
  return db.transaction(async (tx) => {
    await tx.query("SELECT pg_advisory_xact_lock(hashtextextended('count a sign-in', 0))");
    await tx.query('DELETE FROM sign_in_attempt WHERE attempted_at <= $1', [new Date(now.getTime() - WINDOW_MS)]);
    const limits = [MAX_FOR_NAME_AT_ADDRESS, MAX_FOR_NAME, MAX_FOR_ADDRESS];
    const { attempted_at } = onlyRow(
      await tx.query<{ attempted_at: string | null }>(FIND_BLOCKING_ATTEMPT, [nameHash, address, ...limits]),
    );
    if (attempted_at) {
      const seconds = Math.ceil((Date.parse(attempted_at) + WINDOW_MS - now.getTime()) / SECOND);
      const message = `Too many wrong passwords. Try again in ${Math.ceil(seconds / 60)} min.`;
      throw new AppError('rate_limited', 'TOO_MANY_ATTEMPTS', message, { retry_after_seconds: seconds });
    }
    const id = newId('att');
    await tx.query(
      'INSERT INTO sign_in_attempt (attempt_id, name_hash, address, attempted_at) VALUES ($1, $2, $3, $4)',
      [id, nameHash, address, now],
    );
    return id;
  });
}

// Folds at least as much as Postgres's lower(), so that spellings of one name share a count.
const hashName = (username: string) =>
  hashSecret(
    username
      .normalize('NFKD')
      .replace(/\p{Mark}/gu, '')
      .toUpperCase()
      .toLowerCase(),
  );

/** One IPv6 subscriber holds a whole /64. */
function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join('.');
}
