import type { SASLOptions } from 'kafkajs';
import { z } from 'zod';
import { filePath, onOrOff } from '../../infra/process/variables.ts';

const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

export type TlsPrefix = 'KAFKA_TLS' | 'CLICKHOUSE_TLS';

/** Paths of PEM files. With none, the server's certificate must come from an authority that Node trusts. */
export interface TlsFiles {
  caFile?: string | undefined;
  certFile?: string | undefined;
  keyFile?: string | undefined;
  keyPassword?: string | undefined;
}

export interface SecurityConfig {
  kafkaTls?: TlsFiles | undefined;
  kafkaSasl?: SASLOptions | undefined;
  clickhouseTls?: TlsFiles | undefined;
}

const text = z.string().optional();
const file = filePath.optional();

export const securitySchema = z.object({
  KAFKA_TLS: onOrOff.optional(),
  KAFKA_TLS_CA_FILE: file,
  KAFKA_TLS_CERT_FILE: file,
  KAFKA_TLS_KEY_FILE: file,
  KAFKA_TLS_KEY_PASSWORD: text,
  KAFKA_SASL_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(SASL_MECHANISMS, { error: 'must be PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512' }))
    .optional(),
  KAFKA_SASL_USERNAME: text,
  KAFKA_SASL_PASSWORD: text,
  CLICKHOUSE_TLS_CA_FILE: file,
  CLICKHOUSE_TLS_CERT_FILE: file,
  CLICKHOUSE_TLS_KEY_FILE: file,
  CLICKHOUSE_TLS_KEY_PASSWORD: text,
});

type Variables = z.infer<typeof securitySchema> & {
  KAFKA_BROKERS?: string[] | undefined;
  CLICKHOUSE_URL?: string | undefined;
};

const NAMES = securitySchema.keyof().options;
const SASL = NAMES.filter((name) => name.startsWith('KAFKA_SASL_'));

/** Settings that would be ignored, which would leave a connection less safe than its operator believes. */
export function findIgnoredSettings(variables: Variables): string[] {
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

export function securityConfigOf(variables: Variables): SecurityConfig {
  const { KAFKA_SASL_MECHANISM: mechanism, KAFKA_SASL_USERNAME: username, KAFKA_SASL_PASSWORD: password } = variables;
  return {
    kafkaTls: tlsFilesOf(variables, 'KAFKA_TLS') ?? (variables.KAFKA_TLS ? {} : undefined),
    kafkaSasl: mechanism && username && password ? ({ mechanism, username, password } as SASLOptions) : undefined,
    clickhouseTls: tlsFilesOf(variables, 'CLICKHOUSE_TLS'),
  };
}

function tlsFilesOf(variables: Variables, prefix: TlsPrefix): TlsFiles | undefined {
  const files = {
    caFile: variables[`${prefix}_CA_FILE`],
    certFile: variables[`${prefix}_CERT_FILE`],
    keyFile: variables[`${prefix}_KEY_FILE`],
    keyPassword: variables[`${prefix}_KEY_PASSWORD`],
  };
  return Object.values(files).some(Boolean) ? files : undefined;
}
