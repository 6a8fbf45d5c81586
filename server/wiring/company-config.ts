import { z } from 'zod';
import { ROLES } from '../../core/roles.ts';
import { StartupError } from '../../infra/lifecycle.ts';
import { readAs, readVariables, textWhere, whole, withoutBlanks } from '../../infra/settings.ts';
import type { CompanySettings } from '../../people/company/settings.ts';

const PEOPLES_ROLES = ROLES.filter((role) => role !== 'worker');

function isIssuer(text: string): boolean {
  if (!/^https?:\/\/[^@?#\s]+$/.test(text) || !URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  return protocol === 'https:' || /^(localhost|127(\.\d+){3}|\[::1])$/.test(hostname);
}

// Semicolons part the pairs, because a directory's group names hold commas and equals signs.
function readRoles(text: string): CompanySettings['roles'] | undefined {
  const pairs = text.split(';').filter((pair) => pair.trim());
  const roles = pairs.flatMap((pair) => {
    const [, name, value] = /^(\w+)\s*=\s*(.+)$/.exec(pair.trim()) ?? [];
    const role = PEOPLES_ROLES.find((known) => known === name);
    return role && value ? [{ role, value }] : [];
  });
  return roles.length > 0 && roles.length === pairs.length ? roles : undefined;
}

const required = z.string({ error: 'must be set for company sign-in' });

const schema = z.object({
  CRAWLBOOK_OIDC_ISSUER: required.pipe(textWhere(isIssuer, 'an https:// address, or an http:// one on loopback')),
  CRAWLBOOK_OIDC_CLIENT_ID: required,
  CRAWLBOOK_OIDC_CLIENT_SECRET: z.string().optional(),
  CRAWLBOOK_OIDC_ROLES: required.pipe(
    readAs(`like admin=crawl-admins;viewer=staff, with roles among ${PEOPLES_ROLES.join(', ')}`, readRoles),
  ),
  CRAWLBOOK_OIDC_ROLES_CLAIM: z.string().default('groups'),
  CRAWLBOOK_OIDC_NAME_CLAIM: z.string().default('preferred_username'),
  CRAWLBOOK_OIDC_SCOPES: textWhere(
    (text) => text.split(' ').includes('openid'),
    'scopes separated by spaces, openid among them',
  ).default('openid profile email'),
  CRAWLBOOK_OIDC_LABEL: textWhere((text) => text.length <= 40, 'up to 40 characters').optional(),
  CRAWLBOOK_OIDC_SESSION_HOURS: whole(1, 336).default(12),
  CRAWLBOOK_OIDC_TOKEN_DAYS: whole(1, 365).default(30),
});

/** Undefined when none of its variables is set. */
export function readCompanySettings(
  env: NodeJS.ProcessEnv,
  publicUrl: string | undefined,
): CompanySettings | undefined {
  if (!Object.keys(withoutBlanks(env)).some((name) => name in schema.shape)) return undefined;
  const given = readVariables(schema, env);
  if (!publicUrl) throw new StartupError('Company sign-in needs CRAWLBOOK_PUBLIC_URL, where browsers come back to.');
  if (given.CRAWLBOOK_OIDC_SESSION_HOURS > given.CRAWLBOOK_OIDC_TOKEN_DAYS * 24)
    throw new StartupError('CRAWLBOOK_OIDC_SESSION_HOURS must be no longer than CRAWLBOOK_OIDC_TOKEN_DAYS.');
  return {
    issuer: given.CRAWLBOOK_OIDC_ISSUER,
    clientId: given.CRAWLBOOK_OIDC_CLIENT_ID,
    clientSecret: given.CRAWLBOOK_OIDC_CLIENT_SECRET,
    publicUrl,
    scopes: given.CRAWLBOOK_OIDC_SCOPES,
    nameClaim: given.CRAWLBOOK_OIDC_NAME_CLAIM,
    rolesClaim: given.CRAWLBOOK_OIDC_ROLES_CLAIM,
    roles: given.CRAWLBOOK_OIDC_ROLES,
    label: given.CRAWLBOOK_OIDC_LABEL,
    sessionHours: given.CRAWLBOOK_OIDC_SESSION_HOURS,
    tokenDays: given.CRAWLBOOK_OIDC_TOKEN_DAYS,
  };
}
