import type { Clock } from '../core/clock.ts';
import type { PasswordChange, SetupRequest, User, UserChange, UserRequest } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import type { Actor } from '../core/roles.ts';
import { hashSecret, newSecret } from '../infra/http/credentials.ts';
import type { Database, Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { recordAudit } from './audit.ts';
import { forgetFailuresOf, hashPassword, isPasswordOf, limitAttempts } from './passwords.ts';
import { closeSessionsOf, openSession, type Session } from './sessions.ts';
import { refusePersonalToken, revokeTokensOf } from './tokens.ts';
import { auditedUser, findUser, freeName, insertUser, isSetUp, lockUsers, requireUser } from './users.ts';

const COMMAND_LINE_ACTOR = 'command-line';

function companyUserError({ username }: User): AppError {
  const message = `${username} signs in through the company, which keeps their password and gives their role.`;
  return new AppError('conflict', 'COMPANY_USER', message);
}

export async function createUser(db: Database, clock: Clock, actor: Actor, request: UserRequest): Promise<User> {
  refusePersonalToken(actor);
  const password_hash = await hashPassword(request.password);
  return db.transaction((tx) => insertUser(tx, clock, actor.name, { ...request, password_hash }));
}

export async function changeUser(
  db: Database,
  clock: Clock,
  actor: Actor,
  userId: string,
  change: UserChange,
): Promise<User> {
  // Disabling opens no way in, so a script may do it.
  if (change.role || change.is_disabled === false) refusePersonalToken(actor);
  return db.transaction((tx) => applyChange(tx, clock, actor.name, userId, change));
}

export async function resetPassword(
  db: Database,
  clock: Clock,
  actor: Actor,
  userId: string,
  password: string,
): Promise<void> {
  refusePersonalToken(actor);
  const hash = await hashPassword(password);
  await db.transaction(async (tx) =>
    setPassword(tx, clock, actor.name, await requireUser(tx, userId), hash, 'user.reset_password'),
  );
}

/** Ends all of the caller's sessions, and opens a new one in place of the current. */
export async function changeOwnPassword(
  db: Database,
  clock: Clock,
  actor: Actor,
  { current_password, new_password }: PasswordChange,
): Promise<Session> {
  refusePersonalToken(actor);
  const { name, userId } = actor;
  const user = userId && (await findUser(db, name));
  if (!user) throw new AppError('conflict', 'NOT_A_USER', 'A token has no password. Sign in as a user.');
  const { password_hash } = user;
  if (!password_hash) throw companyUserError(user);
  const isRight = await limitAttempts(db, clock, { ownKey: user.user_id }, () =>
    isPasswordOf(password_hash, current_password),
  );
  const wrongPassword = new AppError('invalid', 'WRONG_PASSWORD', 'current_password: This is not your password.');
  if (!isRight) throw wrongPassword;

  const hash = await hashPassword(new_password);
  return db.transaction(async (tx) => {
    // An admin who reset or disabled the user meanwhile wins.
    const unchanged = await tx.query(sql`
      SELECT 1 FROM app_user
      WHERE user_id = ${user.user_id} AND password_hash = ${password_hash} AND NOT is_disabled FOR NO KEY UPDATE
    `);
    if (unchanged.length === 0) throw wrongPassword;
    await setPassword(tx, clock, name, user, hash, 'user.change_password');
    return openSession(tx, clock, user.user_id, hash);
  });
}

/** Makes this user, by default the oldest admin with a password, an enabled admin with this one. A new name is created. */
export async function restoreAdmin(
  db: Database,
  clock: Clock,
  name: string | undefined,
  password: string,
): Promise<User> {
  const password_hash = await hashPassword(password);
  return db.transaction(async (tx) => {
    const [oldest] = await tx.query<{ username: string }>(
      sql`
      SELECT username FROM app_user WHERE role = 'admin' AND oidc_issuer IS NULL
      ORDER BY is_disabled, created_at, user_id LIMIT 1
    `,
    );
    const username = name ?? oldest?.username ?? (await defaultAdminName(tx));
    const found = await findUser(tx, username);
    if (!found) return insertUser(tx, clock, COMMAND_LINE_ACTOR, { username, role: 'admin', password_hash });
    const user = await applyChange(tx, clock, COMMAND_LINE_ACTOR, found.user_id, { role: 'admin', is_disabled: false });
    await setPassword(tx, clock, COMMAND_LINE_ACTOR, user, password_hash, 'user.reset_password');
    return user;
  });
}

/** A company user can get no password, so their name is left to them. */
async function defaultAdminName(tx: Transaction): Promise<string> {
  return (await findUser(tx, 'admin'))?.oidc_issuer ? freeName(tx, 'admin') : 'admin';
}

async function applyChange(
  tx: Transaction,
  clock: Clock,
  actor: string,
  userId: string,
  change: UserChange,
): Promise<User> {
  await lockUsers(tx);
  const before = await requireUser(tx, userId);
  const after = { ...before, role: change.role ?? before.role, is_disabled: change.is_disabled ?? before.is_disabled };
  if (after.role === before.role && after.is_disabled === before.is_disabled) return before;
  if (before.oidc_issuer && after.role !== before.role) throw companyUserError(before);

  await tx.query(
    sql`UPDATE app_user SET role = ${after.role}, is_disabled = ${after.is_disabled} WHERE user_id = ${userId}`,
  );
  const admins = await tx.query(sql`SELECT 1 FROM app_user WHERE role = 'admin' AND NOT is_disabled LIMIT 1`);
  if (before.role === 'admin' && !before.is_disabled && admins.length === 0) {
    throw new AppError(
      'conflict',
      'LAST_ADMIN',
      `${before.username} is the last admin. Make another user an admin first.`,
    );
  }
  if (after.is_disabled) {
    await closeSessionsOf(tx, userId);
    await revokeTokensOf(tx, clock, actor, userId);
  }
  await recordAudit(tx, { actor, at: clock.now(), package_id: null }, [
    { action: 'user.update', before_value: auditedUser(before), after_value: auditedUser(after) },
  ]);
  return after;
}

async function setPassword(
  tx: Transaction,
  clock: Clock,
  actor: string,
  user: User,
  hash: string,
  action: `user.${string}`,
): Promise<void> {
  if (user.oidc_issuer) throw companyUserError(user);
  const { user_id, username } = user;
  await tx.query(sql`UPDATE app_user SET password_hash = ${hash} WHERE user_id = ${user_id}`);
  await closeSessionsOf(tx, user_id);
  await forgetFailuresOf(tx, username);
  await recordAudit(tx, { actor, at: clock.now(), package_id: null }, [{ action, after_value: { user_id, username } }]);
}

const SETUP_LOCK = 'first admin';

/** The token that creates the first admin, in place of any earlier one. Null once that is done. */
export function issueSetupToken(db: Database): Promise<string | null> {
  return db.exclusive(SETUP_LOCK, async () => {
    if (await isSetUp(db)) return null;
    const token = newSecret();
    await db.query(sql`
      INSERT INTO setup_token (secret_hash)
      VALUES (${hashSecret(token)})
      ON CONFLICT (is_only_row) DO UPDATE SET secret_hash = excluded.secret_hash
    `);
    return token;
  });
}

export async function withdrawSetupToken(tx: Transaction): Promise<void> {
  await tx.query(sql`DELETE FROM setup_token`);
}

export function createFirstAdmin(
  db: Database,
  clock: Clock,
  { token, username, password }: SetupRequest,
): Promise<Session> {
  return db.exclusive(SETUP_LOCK, async () => {
    if (await isSetUp(db)) throw new AppError('conflict', 'SETUP_DONE', 'The first admin already exists. Sign in.');
    const matches = await db.query(sql`SELECT 1 FROM setup_token WHERE secret_hash = ${hashSecret(token)}`);
    if (matches.length === 0) {
      const message = 'This setup link is not valid. Use the one that the server printed at its latest start.';
      throw new AppError('forbidden', 'INVALID_SETUP_TOKEN', message);
    }
    const password_hash = await hashPassword(password);
    return db.transaction(async (tx) => {
      await withdrawSetupToken(tx);
      const admin = await insertUser(tx, clock, username, { username, role: 'admin', password_hash });
      return openSession(tx, clock, admin.user_id, password_hash);
    });
  });
}
