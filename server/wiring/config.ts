import type { SASLOptions } from 'kafkajs';
import { z } from 'zod';
import { StartupError } from '../../infra/lifecycle.ts';
import type { Replication } from '../../infra/log/kafka/topic.ts';
import {
  filePath,
  isHttpUrl,
  isPort,
  listWhere,
  onOrOff,
  override,
  readVariables,
  serviceOverrides,
  serviceSettingsOf,
  serviceVariables,
  textWhere,
  whole,
  type ServiceFlags,
  type ServiceSettings,
} from '../../infra/settings.ts';
import type { CompanySettings } from '../../people/company/settings.ts';
import type { MailSettings } from '../../people/notifications/mail.ts';
import { readCompanySettings } from './company-config.ts';
import type { MediaPlace } from './media-config.ts';

const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

export type TlsPrefix = 'KAFKA_TLS' | 'CLICKHOUSE_TLS';

/** Paths of PEM files. With none, the server's certificate must come from an authority that Node trusts. */
export interface TlsFiles {
  caFile?: string | undefined;
  certFile?: string | undefined;
  keyFile?: string | undefined;
  keyPassword?: string | undefined;
}

interface SecurityConfig {
  kafkaTls?: TlsFiles | undefined;
  kafkaSasl?: SASLOptions | undefined;
  clickhouseTls?: TlsFiles | undefined;
}

const optionalText = z.string().optional();
const optionalFile = filePath.optional();

const securitySchema = z.object({
  KAFKA_TLS: onOrOff.optional(),
  KAFKA_TLS_CA_FILE: optionalFile,
  KAFKA_TLS_CERT_FILE: optionalFile,
  KAFKA_TLS_KEY_FILE: optionalFile,
  KAFKA_TLS_KEY_PASSWORD: optionalText,
  KAFKA_SASL_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(SASL_MECHANISMS, { error: 'must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512' }))
    .optional(),
  KAFKA_SASL_USERNAME: optionalText,
  KAFKA_SASL_PASSWORD: optionalText,
  CLICKHOUSE_TLS_CA_FILE: optionalFile,
  CLICKHOUSE_TLS_CERT_FILE: optionalFile,
  CLICKHOUSE_TLS_KEY_FILE: optionalFile,
  CLICKHOUSE_TLS_KEY_PASSWORD: optionalText,
});

type SecurityVariables = z.infer<typeof securitySchema> & {
  KAFKA_BROKERS?: string[] | undefined;
  CLICKHOUSE_URL?: string | undefined;
};

const NAMES = securitySchema.keyof().options;
const SASL = NAMES.filter((name) => name.startsWith('KAFKA_SASL_'));

/** Settings that would be ignored, which would leave a connection less safe than its operator believes. */
function findIgnoredSettings(variables: SecurityVariables): string[] {
  const given = NAMES.filter((name) => variables[name]);
  const needing = (prefix: string, isMet: unknown, what: string) =>
    isMet
      ? []
      : given
          .filter((name) => name.startsWith(prefix))
          .slice(0, 1)
          .map((name) => `${name} needs ${what}.`);
  const missingSasl = SASL.filter((name) => !variables[name]);
  return [
    ...needing('KAFKA_', variables.KAFKA_BROKERS, 'KAFKA_BROKERS'),
    ...needing('KAFKA_TLS_', variables.KAFKA_TLS !== false, 'KAFKA_TLS to be on or unset'),
    ...needing('KAFKA_SASL_', missingSasl.length === 0, missingSasl.join(' and ')),
    ...needing('CLICKHOUSE_', variables.CLICKHOUSE_URL?.startsWith('https:'), 'an https:// address in CLICKHOUSE_URL'),
    ...(['KAFKA_TLS', 'CLICKHOUSE_TLS'] as const).flatMap((tls) => [
      ...needing(`${tls}_CERT_FILE`, variables[`${tls}_KEY_FILE`], `${tls}_KEY_FILE`),
      ...needing(`${tls}_KEY_`, variables[`${tls}_CERT_FILE`], `${tls}_CERT_FILE`),
    ]),
  ];
}

function securityConfigOf(variables: SecurityVariables): SecurityConfig {
  const { KAFKA_SASL_MECHANISM: mechanism, KAFKA_SASL_USERNAME: username, KAFKA_SASL_PASSWORD: password } = variables;
  return {
    kafkaTls: tlsFilesOf(variables, 'KAFKA_TLS') ?? (variables.KAFKA_TLS ? {} : undefined),
    kafkaSasl: mechanism && username && password ? ({ mechanism, username, password } as SASLOptions) : undefined,
    clickhouseTls: tlsFilesOf(variables, 'CLICKHOUSE_TLS'),
  };
}

function tlsFilesOf(variables: SecurityVariables, prefix: TlsPrefix): TlsFiles | undefined {
  const files = {
    caFile: variables[`${prefix}_CA_FILE`],
    certFile: variables[`${prefix}_CERT_FILE`],
    keyFile: variables[`${prefix}_KEY_FILE`],
    keyPassword: variables[`${prefix}_KEY_PASSWORD`],
  };
  return Object.values(files).some(Boolean) ? files : undefined;
}

/** The parts of the service that can run in processes of their own. */
const SERVICE_ROLES = ['api', 'scheduler', 'ingest'] as const;
type ServiceRole = (typeof SERVICE_ROLES)[number];

export interface Config extends ServiceSettings, SecurityConfig {
  /** All of them, if unset. */
  roles?: ServiceRole[] | undefined;
  /** Where the role api serves ClickHouse's HTTP protocol. Nowhere, if unset. */
  sqlPort?: number | undefined;
  clickhouseUrl?: string | undefined;
  kafkaBrokers?: string[] | undefined;
  kafkaTopic: string;
  kafkaReplication?: Replication | undefined;
  webhooks?: 'on' | 'off' | undefined;
  mail?: MailSettings | undefined;
  /** Only passwords, if unset. */
  company?: CompanySettings | undefined;
  /** These three are for ever, if unset. */
  stepRetentionDays?: number | undefined;
  taskRetentionDays?: number | undefined;
  heldRetentionDays?: number | undefined;
  /** Where the videos that it serves are stored. */
  media?: MediaPlace | null | undefined;
  /** Load the sample packages before serving. */
  demo?: boolean | undefined;
}

export interface Flags extends ServiceFlags {
  roles?: string;
  demo?: boolean;
}

const isBroker = (text: string) => isPort(/^[\w.-]+:(\d+)$/.exec(text)?.[1] ?? '');
const brokerCount = textWhere((text) => /^[1-9]\d?$/.test(text), 'a whole number from 1 to 99')
  .transform(Number)
  .optional();

const isAddress = (text: string) => z.email().safeParse(text).success;

/** A `/`, `?` or `#` in a password that is not escaped would end the host early. */
function isSmtpUrl(text: string): boolean {
  return /^smtps?:\/\/[^/?#]+\/?$/.test(text) && URL.canParse(text) && isDecodable(text);
}

function isDecodable(text: string): boolean {
  try {
    return decodeURIComponent(text) !== '';
  } catch {
    return false;
  }
}

const mailSchema = z.object({
  SMTP_URL: textWhere(isSmtpUrl, 'like smtps://user:password@host:465, with the password percent-encoded').optional(),
  SMTP_FROM: textWhere(isAddress, 'an e-mail address').optional(),
  SMTP_ALLOWED_RECIPIENTS: listWhere(
    (item) => isAddress(item) || isAddress(`name@${item}`),
    'domains or e-mail addresses',
  ).optional(),
});

function mailSettingsOf(variables: z.infer<typeof mailSchema>): MailSettings | undefined {
  const { SMTP_URL: url, SMTP_FROM: from, SMTP_ALLOWED_RECIPIENTS: allowed } = variables;
  if (url && from && allowed) return { url, from, allowedRecipients: allowed.map((item) => item.toLowerCase()) };
  if (!url && !from && !allowed) return undefined;
  const missing = mailSchema.keyof().options.filter((name) => !variables[name]);
  throw new StartupError(`E-mail also needs ${missing.join(' and ')}.`);
}

const retentionDays = textWhere((text) => /^[1-9]\d{0,3}$/.test(text), 'a whole number of days from 1 to 9999')
  .transform(Number)
  .optional();

const variablesSchema = securitySchema.extend({
  ...mailSchema.shape,
  ...serviceVariables.shape,
  CRAWLBOOK_ROLES: listWhere(
    (name) => SERVICE_ROLES.some((role) => role === name),
    `one or more of ${SERVICE_ROLES.join(', ')}`,
  )
    .transform((names) => SERVICE_ROLES.filter((role) => names.includes(role)))
    .optional(),
  CRAWLBOOK_SQL_PORT: whole(0, 65535).optional(),
  CRAWLBOOK_WEBHOOKS: onOrOff.transform((isOn) => (isOn ? 'on' : 'off')).optional(),
  CRAWLBOOK_STEP_RETENTION_DAYS: retentionDays,
  CRAWLBOOK_TASK_RETENTION_DAYS: retentionDays,
  CRAWLBOOK_HELD_RETENTION_DAYS: retentionDays,
  CLICKHOUSE_URL: textWhere(isHttpUrl, 'like http://user:password@host:8123/database').optional(),
  KAFKA_BROKERS: listWhere(isBroker, 'host:port pairs').optional(),
  KAFKA_TOPIC: textWhere(
    (topic) => /^[\w.-]{1,249}$/.test(topic),
    'up to 249 letters, digits, dots, dashes and underscores',
  ).default('crawlbook.run-reports'),
  KAFKA_TOPIC_REPLICATION_FACTOR: brokerCount,
  KAFKA_TOPIC_MIN_INSYNC_REPLICAS: brokerCount,
});

export function readConfig(env: NodeJS.ProcessEnv, flags: Flags = {}): Config {
  const data = readVariables(variablesSchema, env, [
    ...serviceOverrides(flags),
    override('--roles', 'CRAWLBOOK_ROLES', flags.roles),
  ]);
  const ignored = findIgnoredSettings(data);
  if (ignored.length > 0) throw new StartupError(ignored.join(' '));
  if (data.CRAWLBOOK_SQL_PORT && data.CRAWLBOOK_SQL_PORT === data.PORT)
    throw new StartupError('CRAWLBOOK_SQL_PORT must differ from PORT.');
  const { KAFKA_TOPIC_REPLICATION_FACTOR: factor, KAFKA_TOPIC_MIN_INSYNC_REPLICAS: minInSync } = data;
  // Kafka would create such a topic, and refuse every report.
  if (minInSync && minInSync > (factor ?? 0))
    throw new StartupError('KAFKA_TOPIC_MIN_INSYNC_REPLICAS needs a KAFKA_TOPIC_REPLICATION_FACTOR at least as large.');
  return {
    ...serviceSettingsOf(data),
    ...securityConfigOf(data),
    roles: data.CRAWLBOOK_ROLES,
    sqlPort: data.CRAWLBOOK_SQL_PORT,
    clickhouseUrl: data.CLICKHOUSE_URL,
    kafkaBrokers: data.KAFKA_BROKERS,
    kafkaTopic: data.KAFKA_TOPIC,
    kafkaReplication: factor ? { factor, minInSync } : undefined,
    webhooks: data.CRAWLBOOK_WEBHOOKS,
    mail: mailSettingsOf(data),
    company: readCompanySettings(env, data.CRAWLBOOK_PUBLIC_URL),
    stepRetentionDays: data.CRAWLBOOK_STEP_RETENTION_DAYS,
    taskRetentionDays: data.CRAWLBOOK_TASK_RETENTION_DAYS,
    heldRetentionDays: data.CRAWLBOOK_HELD_RETENTION_DAYS,
    demo: flags.demo,
  };
}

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
