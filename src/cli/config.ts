import { resolve } from 'node:path';
import { z } from 'zod';
import type { Replication } from '../storage/kafka-topic.ts';
import { SERVICE_ROLES, type ServiceRole } from './roles.ts';
import { findIdleSettings, securityConfigOf, securitySchema, type SecurityConfig } from './security-variables.ts';
import { StartupError } from './startup-error.ts';
import {
  isHttpUrl,
  isNetwork,
  itemsOf,
  listenAddress,
  logLevel,
  onOrOff,
  override,
  readVariables,
  textWhere,
  type LogLevel,
} from './variables.ts';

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
  kafkaReplication?: Replication | undefined;
  publicUrl?: string | undefined;
  trustedProxies?: string[] | undefined;
  webhooks?: 'on' | 'off' | undefined;
  /** For ever, if unset. */
  stepRetentionDays?: number | undefined;
  /** Load the sample packages before serving. */
  demo?: boolean | undefined;
  logLevel?: LogLevel;
}

/** Command-line options. Each wins over its variable. */
export interface Flags {
  host?: string;
  port?: string;
  dataDir?: string;
  roles?: string;
  demo?: boolean;
}

const isPort = (text: string) => /^\d{1,5}$/.test(text) && Number(text) <= 65535;
const isBroker = (text: string) => isPort(/^[\w.-]+:(\d+)$/.exec(text)?.[1] ?? '');
const isOrigin = (text: string) => isHttpUrl(text) && new URL(text).href === `${new URL(text).origin}/`;
// `postgres://user@/db?host=/run/postgresql` names a socket. The driver takes it, though it is no URL.
const isPostgresUrl = (text: string) =>
  /^postgres(ql)?:\/\//.test(text) && URL.canParse(text.replace('@/', '@socket/'));

const listWhere = (isValid: (item: string) => boolean, expected: string) =>
  z
    .string()
    .transform(itemsOf)
    .refine((items) => items.every(isValid), { error: `must be ${expected}, separated by commas` });

const brokerCount = textWhere((text) => /^[1-9]\d?$/.test(text), 'a whole number from 1 to 99')
  .transform(Number)
  .optional();

const variablesSchema = securitySchema.extend({
  HOST: listenAddress,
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
  CRAWLBOOK_WEBHOOKS: onOrOff.transform((isOn) => (isOn ? 'on' : 'off')).optional(),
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
  KAFKA_TOPIC_REPLICATION_FACTOR: brokerCount,
  KAFKA_TOPIC_MIN_INSYNC_REPLICAS: brokerCount,
  LOG_LEVEL: logLevel,
});

export function readConfig(env: NodeJS.ProcessEnv, flags: Flags = {}): Config {
  const data = readVariables(variablesSchema, env, [
    override('--host', 'HOST', flags.host),
    override('--port', 'PORT', flags.port),
    override('--data-dir', 'CRAWLBOOK_DATA_DIR', flags.dataDir),
    override('--roles', 'CRAWLBOOK_ROLES', flags.roles),
  ]);
  const idleSettings = findIdleSettings(data);
  if (idleSettings.length > 0) throw new StartupError(idleSettings.join(' '));
  const { KAFKA_TOPIC_REPLICATION_FACTOR: factor, KAFKA_TOPIC_MIN_INSYNC_REPLICAS: minInSync } = data;
  // Kafka would create such a topic, and refuse every report.
  if (minInSync && minInSync > (factor ?? 0))
    throw new StartupError('KAFKA_TOPIC_MIN_INSYNC_REPLICAS needs a KAFKA_TOPIC_REPLICATION_FACTOR at least as large.');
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
    kafkaReplication: factor ? { factor, minInSync } : undefined,
    publicUrl: data.CRAWLBOOK_PUBLIC_URL,
    trustedProxies: data.CRAWLBOOK_TRUSTED_PROXIES,
    webhooks: data.CRAWLBOOK_WEBHOOKS,
    stepRetentionDays: data.CRAWLBOOK_STEP_RETENTION_DAYS,
    demo: flags.demo,
    logLevel: data.LOG_LEVEL,
  };
}
