import type { Clock } from '../core/clock.ts';
import { idText } from '../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import type { User, UserRequest, UsersQuery } from '../core/contracts/people.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { queryKeyOf } from '../core/query-key.ts';
import { RESERVED_NAMES } from '../core/roles.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { allOf, sql } from '../infra/postgres/sql.ts';
import { recordAudit } from './audit.ts';

interface StoredUser extends User {
  password_hash: string | null;
}

type WayIn = { password_hash: string } | { oidc_issuer: string; oidc_subject: string; tokens_valid_until: Date };

const COLUMNS = sql`
  user_id, username, role, is_disabled, created_at, last_sign_in_at, oidc_issuer, oidc_subject, tokens_valid_until
`;

/** A company user who is no admin does not count: by signing in first, they would leave nobody to become one. */
export const isSetUp = async (db: Queryable): Promise<boolean> =>
  (await db.query(sql`SELECT 1 FROM app_user WHERE oidc_issuer IS NULL OR role = 'admin' LIMIT 1`)).length > 0;

/** One change at a time, or two admins could each demote the other, and a user could sign in while being disabled. */
export async function lockUsers(tx: Transaction): Promise<void> {
  await tx.query(sql`SELECT pg_advisory_xact_lock(hashtextextended('change a user', 0))`);
}

export async function findUser(db: Queryable, username: string): Promise<StoredUser | undefined> {
  const [user] = await db.query<StoredUser>(
    sql`SELECT ${COLUMNS}, password_hash FROM app_user WHERE lower(username) = lower(${username})`,
  );
  return user;
}

export async function findCompanyUser(db: Queryable, issuer: string, subject: string): Promise<User | undefined> {
  const [user] = await db.query<User>(
    sql`SELECT ${COLUMNS} FROM app_user WHERE oidc_issuer = ${issuer} AND oidc_subject = ${subject}`,
  );
  return user;
}

export async function requireUser(db: Queryable, userId: string): Promise<User> {
  const [user] = await db.query<User>(sql`SELECT ${COLUMNS} FROM app_user WHERE user_id = ${userId}`);
  if (!user) throw new AppError('not_found', 'USER_NOT_FOUND', `There is no user ${userId}.`);
  return user;
}

/** In order of name. */
export async function listUsers(db: Queryable, query: UsersQuery & { onlyEnabled?: boolean }): Promise<Page<User>> {
  const after = readPageToken(query.page_token, idText);
  const filter = allOf(
    after && sql`lower(username) > lower(${after})`,
    query.keyword && sql`strpos(lower(username), lower(${query.keyword})) > 0`,
    query.onlyEnabled && sql`NOT is_disabled`,
  );
  const rows = await db.query<User>(
    sql`SELECT ${COLUMNS} FROM app_user WHERE ${filter} ORDER BY lower(username) LIMIT ${query.page_size + 1}`,
  );
  return toPage(rows, query.page_size, (user) => user.username);
}

const isReservedName = (name: string): boolean => RESERVED_NAMES.includes(queryKeyOf(name));

/** A new user or token must not be mistaken for the service in the audit log. */
export function refuseReservedName(name: string): void {
  if (!isReservedName(name)) return;
  throw new AppError('invalid', 'NAME_RESERVED', `The service itself acts under the name ${name}. Choose another.`);
}

/** A name is only a label: whoever has it already is somebody else. */
export async function freeName(tx: Transaction, wanted: string): Promise<string> {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted} (${number})`;
    if (!isReservedName(name) && !(await findUser(tx, name))) return name;
  }
}

export async function insertUser(
  tx: Transaction,
  clock: Clock,
  actor: string,
  request: Omit<UserRequest, 'password'> & WayIn,
): Promise<User> {
  const { username, role, is_disabled = false } = request;
  const wayIn =
    'password_hash' in request
      ? sql`${request.password_hash}, NULL, NULL, NULL`
      : sql`NULL, ${request.oidc_issuer}, ${request.oidc_subject}, ${request.tokens_valid_until}`;
  refuseReservedName(username);
  const at = clock.now();
  const [user] = await tx.query<User>(sql`
    INSERT INTO app_user (user_id, username, role, is_disabled, created_at,
      password_hash, oidc_issuer, oidc_subject, tokens_valid_until)
    VALUES (${newId('usr')}, ${username}, ${role}, ${is_disabled}, ${at}, ${wayIn})
    ON CONFLICT DO NOTHING RETURNING ${COLUMNS}
  `);
  if (!user) throw new AppError('conflict', 'USERNAME_TAKEN', `There is already a user named ${username}.`);
  await recordAudit(tx, { actor, at, package_id: null }, [{ action: 'user.create', after_value: auditedUser(user) }]);
  return user;
}

export const auditedUser = ({ user_id, username, role, is_disabled, oidc_issuer, oidc_subject }: User) => ({
  user_id,
  username,
  role,
  is_disabled,
  ...(oidc_issuer && { oidc_issuer, oidc_subject }),
});
