import type { Queryable } from '../../infra/postgres/database.ts';
import { invalidField } from '../invalid-field.ts';

export async function refuseUnknownOwner(db: Queryable, userId: string | null | undefined): Promise<void> {
  if (!userId) return;
  const users = await db.query('SELECT 1 FROM app_user WHERE user_id = $1', [userId]);
  if (users.length === 0) throw invalidField('owner_user_id', 'USER_NOT_FOUND', `There is no user ${userId}`);
}
