import { ROLES, rolesWith } from '../../core/roles.ts';
import { serveReference } from '../../infra/http/reference.ts';
import type { Access, Api } from './context.ts';
import { SESSION_COOKIE } from './session-cookie.ts';

export const describeRoutes = (app: Api): Promise<void> =>
  serveReference(app, {
    title: 'crawlbook',
    documentPath: '/api/v1/openapi.json',
    sessionCookie: SESSION_COOKIE,
    rolesOf: ({ access = 'signed_in' }) => rolesOf(access),
  });

function rolesOf(access: Access): readonly string[] | null {
  if (access === 'public') return null;
  return access === 'signed_in' ? ROLES : rolesWith(access);
}
