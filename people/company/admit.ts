import { DAY, HOUR, type Clock } from '../../core/clock.ts';
import type { User } from '../../core/contracts/people.ts';
import type { Role } from '../../core/roles.ts';
import type { Database, Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../audit.ts';
import { withdrawSetupToken } from '../manage-users.ts';
import { closeSessionsOf, storeSession } from '../sessions.ts';
import { auditedUser, findCompanyUser, freeName, insertUser, lockUsers } from '../users.ts';
import { claimAt, nameOf, roleOf } from './claims.ts';
import { CompanyRefusal, type Identity } from './provider.ts';
import type { CompanySettings } from './settings.ts';

/** Opens a session for somebody whom the provider vouches for, with the role that their claims give now. */
export async function admit(
  db: Database,
  clock: Clock,
  settings: CompanySettings,
  identity: Identity,
): Promise<{ secret: string; lifetimeMs: number }> {
  const { issuer, subject, claims } = identity;
  const role = roleOf(claims, settings);
  if (!role) {
    await db.transaction((tx) => shutOut(tx, clock.now(), identity));
    const held = JSON.stringify(claimAt(claims, settings.rolesClaim)) ?? 'missing';
    throw new CompanyRefusal('NO_ROLE', `The claim ${settings.rolesClaim} of ${subject} gives no role. It is ${held}`);
  }

  return db.transaction(async (tx) => {
    await lockUsers(tx);
    const now = clock.now();
    const tokens_valid_until = new Date(now.getTime() + settings.tokenDays * DAY);
    const user =
      (await findCompanyUser(tx, issuer, subject)) ??
      (await insertUser(tx, clock, 'system', {
        username: await freeName(tx, nameOf(claims, settings) ?? 'user'),
        role,
        oidc_issuer: issuer,
        oidc_subject: subject,
        tokens_valid_until,
      }));
    if (user.is_disabled) throw new CompanyRefusal('DISABLED', `The user ${user.username} is disabled`);

    await tx.query(sql`
      UPDATE app_user SET role = ${role}, last_sign_in_at = ${now}, tokens_valid_until = ${tokens_valid_until}
      WHERE user_id = ${user.user_id}
    `);
    if (role !== user.role) await auditRole(tx, now, user, role);
    if (role === 'admin') await withdrawSetupToken(tx);
    const lifetimeMs = settings.sessionHours * HOUR;
    return { secret: await storeSession(tx, now, user.user_id, lifetimeMs), lifetimeMs };
  });
}

const auditRole = (tx: Transaction, at: Date, user: User, role: Role) =>
  recordAudit(tx, { actor: 'system', at, package_id: null }, [
    { action: 'user.update', before_value: auditedUser(user), after_value: auditedUser({ ...user, role }) },
  ]);

/** Tokens are stopped and not revoked, so that a slip in the mapping of roles costs nobody their tokens. */
async function shutOut(tx: Transaction, at: Date, { issuer, subject }: Identity): Promise<void> {
  await lockUsers(tx);
  const [user] = await tx.query<Pick<User, 'user_id' | 'username' | 'role'>>(sql`
    UPDATE app_user SET tokens_valid_until = ${at}
    WHERE oidc_issuer = ${issuer} AND oidc_subject = ${subject} AND tokens_valid_until > ${at}
    RETURNING user_id, username, role
  `);
  if (!user) return;
  await closeSessionsOf(tx, user.user_id);
  await recordAudit(tx, { actor: 'system', at, package_id: null }, [{ action: 'user.lose_role', before_value: user }]);
}
