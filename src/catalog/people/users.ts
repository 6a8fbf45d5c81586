import type { Clock } from '../../core/clock.ts';
import { newId } from '../../core/ids.ts';
import type { Role } from '../../core/roles.ts';
import type { Queryable } from '../../storage/database.ts';

export interface User {
  user_id: string;
  username: string;
  role: Role;
  password_hash: string;
}

export const hasUsers = async (db: Queryable): Promise<boolean> =>
  (await db.query('SELECT 1 FROM app_user LIMIT 1')).length > 0;

export async function findUser(db: Queryable, username: string): Promise<User | undefined> {
  const [user] = await db.query<User>(
    'SELECT user_id, username, role, password_hash FROM app_user WHERE lower(username) = lower($1)',
    [username],
  );
  return user;
}

export async function insertUser(db: Queryable, clock: Clock, fields: Omit<User, 'user_id'>): Promise<User> {
  const user = { user_id: newId('usr'), ...fields };
  await db.query(
    'INSERT INTO app_user (user_id, username, role, password_hash, created_at) VALUES ($1, $2, $3, $4, $5)',
    [user.user_id, user.username, user.role, user.password_hash, clock.now()],
  );
  return user;
}
