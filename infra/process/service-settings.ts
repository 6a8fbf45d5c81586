// The settings that the server and the sampler have in common.
import { resolve } from 'node:path';
import { z } from 'zod';
import {
  isHttpUrl,
  isNetwork,
  itemsOf,
  listenAddress,
  logLevel,
  override,
  textWhere,
  type LogLevel,
  type Override,
} from './variables.ts';

export interface ServiceSettings {
  host: string;
  port: number;
  dataDir: string;
  adminToken?: string | undefined;
  databaseUrl?: string | undefined;
  publicUrl?: string | undefined;
  trustedProxies?: string[] | undefined;
  logLevel?: LogLevel;
}

/** Command-line options. Each wins over its variable. */
export interface ServiceFlags {
  host?: string;
  port?: string;
  dataDir?: string;
}

export const isPort = (text: string) => /^\d{1,5}$/.test(text) && Number(text) <= 65535;
const isOrigin = (text: string) => isHttpUrl(text) && new URL(text).href === `${new URL(text).origin}/`;
// `postgres://user@/db?host=/run/postgresql` names a socket. The driver takes it, though it is no URL.
const isPostgresUrl = (text: string) =>
  /^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace('@/', '@socket/'));

export const listWhere = (isValid: (item: string) => boolean, expected: string) =>
  z
    .string()
    .transform(itemsOf)
    .refine((items) => items.every(isValid), { error: `must be ${expected}, separated by commas` });

export const serviceVariables = z.object({
  HOST: listenAddress,
  PORT: textWhere(isPort, 'a whole number from 0 to 65535').transform(Number).default(3000),
  CRAWLBOOK_DATA_DIR: z.string().default('./data'),
  CRAWLBOOK_ADMIN_TOKEN: z.string().optional(),
  CRAWLBOOK_PUBLIC_URL: textWhere(isOrigin, 'like https://host[:port], with no path')
    .transform((url) => new URL(url).origin)
    .optional(),
  CRAWLBOOK_TRUSTED_PROXIES: listWhere(isNetwork, 'IP addresses or CIDR ranges').optional(),
  DATABASE_URL: textWhere(isPostgresUrl, 'like postgres://user:password@host:5432/database').optional(),
  LOG_LEVEL: logLevel,
});

export const serviceOverrides = (flags: ServiceFlags): Override[] => [
  override('--host', 'HOST', flags.host),
  override('--port', 'PORT', flags.port),
  override('--data-dir', 'CRAWLBOOK_DATA_DIR', flags.dataDir),
];

export const serviceSettingsOf = (data: z.infer<typeof serviceVariables>): ServiceSettings => ({
  host: data.HOST,
  port: data.PORT,
  dataDir: resolve(data.CRAWLBOOK_DATA_DIR),
  adminToken: data.CRAWLBOOK_ADMIN_TOKEN,
  databaseUrl: data.DATABASE_URL,
  publicUrl: data.CRAWLBOOK_PUBLIC_URL,
  trustedProxies: data.CRAWLBOOK_TRUSTED_PROXIES,
  logLevel: data.LOG_LEVEL,
});
