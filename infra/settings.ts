// Settings, from environment variables and command-line options. No message repeats a value: it may hold a password.
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import type { Logger } from 'pino';
import { z } from 'zod';
import { StartupError } from './lifecycle.ts';

/** A command-line option, which wins over its variable. An error names it by `label`. */
export interface Override {
  variable: string;
  label: string;
  value: string | undefined;
}

export const override = (flag: string, variable: string, value: string | undefined): Override => ({
  variable,
  label: `${flag} (${variable})`,
  value,
});

/** Blank values count as unset. Throws one error that names every wrong setting. */
export function readVariables<Values>(
  schema: z.ZodType<Values>,
  env: NodeJS.ProcessEnv,
  overrides: Override[] = [],
): Values {
  const given = overrides.filter(({ value }) => value?.trim());
  const fromFlags = Object.fromEntries(given.map(({ variable, value }) => [variable, value]));
  const { data, error } = schema.safeParse(withoutBlanks({ ...env, ...fromFlags }));
  if (!error) return data;
  const labelOf = (name: string) => given.find(({ variable }) => variable === name)?.label ?? name;
  throw new StartupError(error.issues.map(({ path, message }) => `${labelOf(String(path[0]))} ${message}.`).join(' '));
}

export function withoutBlanks(values: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()] as const] : [])),
  );
}

export const textWhere = (isValid: (text: string) => boolean, expected: string) =>
  z.string().refine(isValid, { error: `must be ${expected}` });

/** Text that `read` turns into a value, or into undefined when it is not what is expected. */
export const readAs = <Value>(expected: string, read: (text: string) => Value | undefined) =>
  z.string().transform((text, context) => {
    const value = read(text);
    if (value !== undefined) return value;
    context.addIssue({ code: 'custom', message: `must be ${expected}` });
    return z.NEVER;
  });

export const matching = (pattern: RegExp, expected: string) =>
  z.string().regex(pattern, { error: `must be ${expected}` });

export const httpUrl = (example: string) =>
  readAs(`like ${example}, with no password in it`, (text) =>
    /^https?:\/\/[^@\s]+$/.test(text) && URL.canParse(text) ? text : undefined,
  );

const numberIn = (pattern: RegExp, min: number, max: number) => (text: string) =>
  pattern.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined;
export const wholeIn = (min: number, max: number) => numberIn(/^\d+$/, min, max);
export const decimalIn = (min: number, max: number) => numberIn(/^\d+(\.\d+)?$/, min, max);
export const whole = (min: number, max: number) => readAs(`a whole number from ${min} to ${max}`, wholeIn(min, max));

export const itemsOf = (text: string): string[] => text.split(',').map((item) => item.trim());
export const isHttpUrl = (text: string): boolean => /^https?:\/\//.test(text) && URL.canParse(text);
export const isNetwork = (text: string): boolean =>
  z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]).safeParse(text).success;

export const onOrOff = z.stringbool({ truthy: ['on'], falsy: ['off'], error: 'must be on or off' });
export const filePath = z.string().transform((path) => resolve(path));

export const listenAddress = textWhere(
  (text) => isIP(text) !== 0 || /^[\w.-]+$/.test(text),
  'an IP address or a host name, without a port',
).default('127.0.0.1');

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export const logLevel = z
  .string()
  .toLowerCase()
  .pipe(z.enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(', ')}` }))
  .default('info');

/** The settings that the server and the sampler have in common. */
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

const SHORTEST_SAFE_TOKEN = 16;

export function warnOfShortToken(logger: Logger, variable: string, token: string | undefined): void {
  if (token && token.length < SHORTEST_SAFE_TOKEN) {
    logger.warn(`${variable} has under ${SHORTEST_SAFE_TOKEN} characters, so it may be guessed`);
  }
}
