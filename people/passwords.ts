import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { AppError } from '../core/errors.ts';
import { createNamedMutex } from '../infra/named-mutex.ts';

interface Cost {
  N: number;
  r: number;
  p: number;
}

// 32 MB a hash. Each hash records its cost, so this can be raised later.
export const COST: Cost = { N: 2 ** 15, r: 8, p: 3 };
const SALT_BYTES = 16;
const KEY_BYTES = 32;
const MAX_WAITING = 20;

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

const oneAtATime = createNamedMutex();
let waiting = 0;

// Hashing shares Node's four pool threads with files and the embedded warehouse, so it gets only one.
async function deriveKey(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  if (waiting >= MAX_WAITING) {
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
  waiting++;
  return oneAtATime('scrypt', derive).finally(() => waiting--);
}
