import type { Clock } from '../core/clock.ts';
import type { SetupRequest } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import { hashSecret, newSecret } from '../infra/http/secrets.ts';
import type { Database } from '../infra/postgres/database.ts';
import { hashPassword } from './passwords.ts';
import { openSession, type Session } from './sessions.ts';
import { hasUsers, insertUser } from './users.ts';

const SETUP_LOCK = 'first admin';

/** The token that creates the first admin, in place of any earlier one. Null once there is a user. */
export function issueSetupToken(db: Database): Promise<string | null> {
  return db.exclusive(SETUP_LOCK, async () => {
    if (await hasUsers(db)) return null;
    const token = newSecret();
    await db.query(
      'INSERT INTO setup_token (secret_hash) VALUES ($1) ON CONFLICT (is_only_row) DO UPDATE SET secret_hash = $1',
      [hashSecret(token)],
    );
    return token;
  });
}

export function createFirstAdmin(
  db: Database,
  clock: Clock,
  { token, username, password }: SetupRequest,
): Promise<Session> {
  return db.exclusive(SETUP_LOCK, async () => {
    if (await hasUsers(db)) throw new AppError('conflict', 'SETUP_DONE', 'The first admin already exists. Sign in.');
    const matches = await db.query('SELECT 1 FROM setup_token WHERE secret_hash = $1', [hashSecret(token)]);
    if (matches.length === 0) {
      const message = 'This setup link is not valid. Use the one that the server printed at its latest start.';
      throw new AppError('forbidden', 'INVALID_SETUP_TOKEN', message);
    }
    const password_hash = await hashPassword(password);
    return db.transaction(async (tx) => {
      await tx.query('DELETE FROM setup_token');
      const admin = await insertUser(tx, clock, username, { username, role: 'admin', password_hash });
      return openSession(tx, clock, admin.user_id, password_hash);
    });
  });
}
