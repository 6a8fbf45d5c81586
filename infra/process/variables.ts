// What the commands' settings are made of. No message repeats a value: it may hold a password.
import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { z } from 'zod';
import { StartupError } from './startup-error.ts';

/** A command-line option, which wins over its variable. A complaint calls it by `label`. */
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
