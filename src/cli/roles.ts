import type { Config } from './config.ts';
import { StartupError } from './startup-error.ts';

/** The parts of the service that can run in processes of their own. */
export const SERVICE_ROLES = ['api', 'scheduler', 'ingest'] as const;
export type ServiceRole = (typeof SERVICE_ROLES)[number];

export const rolesOf = ({ roles }: Pick<Config, 'roles'>): ServiceRole[] =>
  SERVICE_ROLES.filter((role) => roles?.includes(role) ?? true);

export const hasEveryRole = (config: Pick<Config, 'roles'>): boolean => rolesOf(config).length === SERVICE_ROLES.length;

/** An embedded store belongs to one process, so the missing roles could never join it. The log may be either kind. */
export function requireSharedStores(config: Config): void {
  const servers = { DATABASE_URL: config.databaseUrl, CLICKHOUSE_URL: config.clickhouseUrl };
  const missing = Object.entries(servers).flatMap(([variable, url]) => (url ? [] : [variable]));
  if (hasEveryRole(config) || missing.length === 0) return;
  throw new StartupError(
    `With only ${rolesOf(config).join(' and ')} in --roles (CRAWLBOOK_ROLES), the other roles run elsewhere ` +
      `and cannot share an embedded store. Set ${missing.join(' and ')}, or run all roles.`,
  );
}
