import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { z } from 'zod';
import { SERVICE_ROLES, type ServiceRole } from './roles.ts';
import {
  findIdleSettings,
  onOrOff,
  securityConfigOf,
  securitySchema,
  type SecurityConfig,
} from './security-variables.ts';
import { StartupError } from './startup-error.ts';

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export interface Config extends SecurityConfig {
  host: string;
  port: number;
  dataDir: string;
  /** All of them, if unset. */
  roles?: ServiceRole[] | undefined;
  adminToken?: string | undefined;
  databaseUrl?: string | undefined;
  clickhouseUrl?: string | undefined;
  kafkaBrokers?: string[] | undefined;
  kafkaTopic: string;
  publicUrl?: string | undefined;
  trustedProxies?: string[] | undefined;
  webhooks?: 'on' | 'off' | undefined;
  /** For ever, if unset. */
  stepRetentionDays?: number | undefined;
  /** Load the sample packages before serving. */
  demo?: boolean | undefined;
  logLevel?: (typeof LOG_LEVELS)[number];
}

/** Command-line options. Each wins over its variable. */
export interface Flags {
  host?: string;
  port?: string;
  dataDir?: string;
  roles?: string;
  demo?: boolean;
}

const FLAG_BY_VARIABLE: Record<string, string> = {
  HOST: '--host',
  PORT: '--port',
  CRAWLBOOK_DATA_DIR: '--data-dir',
  CRAWLBOOK_ROLES: '--roles',
};

const isPort = (text: string) => /^\d{1,5}$/.test(text) && Number(text) <= 65535;
const isHost = (text: string) => isIP(text) !== 0 || /^[\w.-]+$/.test(text);
const isBroker = (text: string) => isPort(/^[\w.-]+:(\d+)$/.exec(text)?.[1] ?? '');
const isNetwork = (text: string) => z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]).safeParse(text).success;
export const isHttpUrl = (text: string) => /^https?:\/\//.test(text) && URL.canParse(text);
const isOrigin = (text: string) => isHttpUrl(text) && new URL(text).href === `${new URL(text).origin}/`;
// `postgres://user@/db?host=/run/postgresql` names a socket. The driver takes it, though it is no URL.
const isPostgresUrl = (text: string) =>
  /^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace('@/', '@socket/'));

export const textWhere = (isValid: (text: string) => boolean, expected: string) =>
  z.string().refine(isValid, { error: `must be ${expected}` });

const listWhere = (isValid: (item: string) => boolean, expected: string) =>
  z
    .string()
    .transform((text) => text.split(',').map((item) => item.trim()))
    .refine((items) => items.every(isValid), { error: `must be ${expected}, separated by commas` });

// No message repeats a value: it may hold a password.
const variablesSchema = securitySchema.extend({
  HOST: textWhere(isHost, 'an IP address or a host name, without a port').default('127.0.0.1'),
  PORT: textWhere(isPort, 'a whole number from 0 to 65535').transform(Number).default(3000),
  CRAWLBOOK_DATA_DIR: z.string().default('./data'),
  CRAWLBOOK_ROLES: listWhere(
    (name) => SERVICE_ROLES.some((role) => role === name),
    `one or more of ${SERVICE_ROLES.join(', ')}`,
  )
    .transform((names) => SERVICE_ROLES.filter((role) => names.includes(role)))
    .optional(),
  CRAWLBOOK_ADMIN_TOKEN: z.string().optional(),
  CRAWLBOOK_PUBLIC_URL: textWhere(isOrigin, 'like https://host[:port], with no path')
    .transform((url) => new URL(url).origin)
    .optional(),
  CRAWLBOOK_TRUSTED_PROXIES: listWhere(isNetwork, 'IP addresses or CIDR ranges').optional(),
  CRAWLBOOK_WEBHOOKS: onOrOff.optional(),
  CRAWLBOOK_STEP_RETENTION_DAYS: textWhere(
    (text) => /^[1-9]\d{0,3}$/.test(text),
    'a whole number of days from 1 to 9999',
  )
    .transform(Number)
    .optional(),
  DATABASE_URL: textWhere(isPostgresUrl, 'like postgres://user:password@host:5432/database').optional(),
  CLICKHOUSE_URL: textWhere(isHttpUrl, 'like http://user:password@host:8123/database').optional(),
  KAFKA_BROKERS: listWhere(isBroker, 'host:port pairs').optional(),
  KAFKA_TOPIC: textWhere(
    (topic) => /^[\w.-]{1,249}$/.test(topic),
    'up to 249 letters, digits, dots, dashes and underscores',
  ).default('crawlbook.run-reports'),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(', ')}` }))
    .default('info'),
});

export function readConfig(env: NodeJS.ProcessEnv, flags: Flags = {}): Config {
  const fromFlags = withoutBlanks({
    HOST: flags.host,
    PORT: flags.port,
    CRAWLBOOK_DATA_DIR: flags.dataDir,
    CRAWLBOOK_ROLES: flags.roles,
  });
  const { data, error } = variablesSchema.safeParse({ ...withoutBlanks(env), ...fromFlags });
  if (error) {
    const problems = error.issues.map(({ path, message }) => {
      const name = String(path[0]);
      return `${name in fromFlags ? `${FLAG_BY_VARIABLE[name]} (${name})` : name} ${message}.`;
    });
    throw new StartupError(problems.join(' '));
  }
  const idleSettings = findIdleSettings(data);
  if (idleSettings.length > 0) throw new StartupError(idleSettings.join(' '));
  return {
    ...securityConfigOf(data),
    host: data.HOST,
    port: data.PORT,
    dataDir: resolve(data.CRAWLBOOK_DATA_DIR),
    roles: data.CRAWLBOOK_ROLES,
    adminToken: data.CRAWLBOOK_ADMIN_TOKEN,
    databaseUrl: data.DATABASE_URL,
    clickhouseUrl: data.CLICKHOUSE_URL,
    kafkaBrokers: data.KAFKA_BROKERS,
    kafkaTopic: data.KAFKA_TOPIC,
    publicUrl: data.CRAWLBOOK_PUBLIC_URL,
    trustedProxies: data.CRAWLBOOK_TRUSTED_PROXIES,
    webhooks: data.CRAWLBOOK_WEBHOOKS,
    stepRetentionDays: data.CRAWLBOOK_STEP_RETENTION_DAYS,
    demo: flags.demo,
    logLevel: data.LOG_LEVEL,
  };
}

export function withoutBlanks(values: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()] as const] : [])),
  );
}
