import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import ipaddr from 'ipaddr.js';
import PQueue from 'p-queue';
import { MINUTE, SECOND, type Clock } from '../core/clock.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { hashSecret } from '../infra/http/credentials.ts';
import { onlyRow, type Database, type Queryable } from '../infra/postgres/database.ts';
import { join, sql, type Sql } from '../infra/postgres/sql.ts';

interface Cost {
  N: number;
  r: number;
  p: number;
}

// 32 MB a hash. Each hash records its cost, so this can be raised later.
export const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
const SALT_BYTES = 16;
const KEY_BYTES = 32;
const MAX_HASHES_IN_QUEUE = 20;

const format = (salt: Buffer, key: Buffer) =>
  ['scrypt', COST.N, COST.r, COST.p, salt.toString('base64url'), key.toString('base64url')].join('$');

/** Matches no password, and takes as long to check as a real hash. */
export const decoyHash = (): string => format(randomBytes(SALT_BYTES), randomBytes(KEY_BYTES));

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(SALT_BYTES);
  return format(salt, await deriveKey(password, salt, COST));
}

export async function isPasswordOf(hash: string, password: string): Promise<boolean> {
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const derived = await deriveKey(password, Buffer.from(salt, 'base64url'), {
    N: Number(N),
    r: Number(r),
    p: Number(p),
  });
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}

// Hashing shares Node's four pool threads with files and the embedded warehouse, so it gets only one.
const hashing = new PQueue({ concurrency: 1 });

async function deriveKey(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  if (hashing.size + hashing.pending >= MAX_HASHES_IN_QUEUE) {
    const message = 'Too many sign-ins at once. Try again in a few seconds.';
    throw new AppError('rate_limited', 'SIGN_IN_BUSY', message, { retry_after_seconds: 5 });
  }
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  const derive = () =>
    new Promise<Buffer>((resolve, reject) => {
      scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
        error ? reject(error) : resolve(key),
      );
    });
  return hashing.add(derive);
}

const WINDOW_MS = 15 * MINUTE;
const MAX_FOR_NAME_AT_ADDRESS = 5;
// Higher, so that no single address can lock a name.
const MAX_FOR_NAME = 20;
const MAX_FOR_ADDRESS = 50;

/** Whose attempts are counted. A known browser or a signed-in user has its own key, so strangers cannot lock it out. */
type Requester = { username: string; address: string } | { ownKey: string };

/** Runs a password check unless too many have failed lately. A refused attempt is not counted. */
export async function limitAttempts(
  db: Database,
  clock: Clock,
  requester: Requester,
  check: () => Promise<boolean>,
): Promise<boolean> {
  const [nameHash, address] =
    'ownKey' in requester
      ? [requester.ownKey, requester.ownKey]
      : [hashName(requester.username), networkOf(requester.address)];
  const attemptId = await countAttempt(db, clock.now(), nameHash, address);
  const isRight = await check().catch(async (error: unknown) => {
    await db.query(sql`DELETE FROM sign_in_attempt WHERE attempt_id = ${attemptId}`);
    throw error;
  });
  if (isRight) await db.query(sql`DELETE FROM sign_in_attempt WHERE name_hash = ${nameHash} AND address = ${address}`);
  return isRight;
}

export async function forgetFailuresOf(db: Queryable, username: string): Promise<void> {
  await db.query(sql`DELETE FROM sign_in_attempt WHERE name_hash = ${hashName(username)}`);
}

// Counted before the check, so that guesses sent all at once cannot pass the limit together.
function countAttempt(db: Database, now: Date, nameHash: string, address: string): Promise<string> {
  return db.transaction(async (tx) => {
    await tx.query(sql`SELECT pg_advisory_xact_lock(hashtextextended('count a sign-in', 0))`);
    await tx.query(sql`DELETE FROM sign_in_attempt WHERE attempted_at <= ${new Date(now.getTime() - WINDOW_MS)}`);
    const nthLatest = (filter: Sql, n: number) => sql`
      (SELECT attempted_at FROM sign_in_attempt WHERE ${filter} ORDER BY attempted_at DESC OFFSET ${n - 1} LIMIT 1)
    `;
    const limits = [
      nthLatest(sql`name_hash = ${nameHash} AND address = ${address}`, MAX_FOR_NAME_AT_ADDRESS),
      nthLatest(sql`name_hash = ${nameHash}`, MAX_FOR_NAME),
      nthLatest(sql`address = ${address}`, MAX_FOR_ADDRESS),
    ];
    // The attempt that has to leave the window before another is allowed, or null if no limit is reached.
    const { attempted_at } = onlyRow(
      await tx.query<{ attempted_at: string | null }>(sql`SELECT greatest(${join(limits)}) AS attempted_at`),
    );
    if (attempted_at) {
      const seconds = Math.ceil((Date.parse(attempted_at) + WINDOW_MS - now.getTime()) / SECOND);
      const message = `Too many wrong passwords. Try again in ${Math.ceil(seconds / 60)} min.`;
      throw new AppError('rate_limited', 'TOO_MANY_ATTEMPTS', message, { retry_after_seconds: seconds });
    }
    const id = newId('att');
    await tx.query(sql`
      INSERT INTO sign_in_attempt (attempt_id, name_hash, address, attempted_at)
      VALUES (${id}, ${nameHash}, ${address}, ${now})
    `);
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
