// Keeps what a crawling program was trusted with out of logs and reports.
import { existsSync } from 'node:fs';
import { unescape } from 'node:querystring';

const HIDDEN = '[hidden]';
/** Shorter values, such as `en` or `true`, are ordinary words too. */
const SHORTEST_VALUE = 6;
const SHORTEST_PASSWORD = 3;
const SECRET_NAME = 'passw(?:or)?d|secret|token|api[-_]?key|signature|credential|session_?id|visitor_data';
const SECRET_OPTION = new RegExp(`^-(?:[p2]$|-.*(?:${SECRET_NAME}|twofactor))`, 'i');

/** Secrets that the worker was never told, such as a cookie that the platform has just set. */
const SHAPES: [RegExp, string][] = [
  [/:\/\/[^\s/]*@/g, '://'],
  // Addresses are signed in their query, and those of YouTube's manifests in their path.
  [/(googlevideo\.com\/)[^\s'"]+/g, `$1${HIDDEN}`],
  [/(\/[^\s/?'"]{0,200}\?)(?!v=[\w-]{11}(?![^\s'"]))[^\s'"]+/g, `$1${HIDDEN}`],
  [/((?:cookies?|authorization)['"]?\s{0,3}[:=]).*/gi, `$1 ${HIDDEN}`],
  [/(cookie file entry).*/gi, `$1 ${HIDDEN}`],
  [/(Bearer )\S+/g, `$1${HIDDEN}`],
  [new RegExp(`((?:${SECRET_NAME})['"]?\\s{0,3}[:=]\\s{0,3})(?:"[^"\\n]*"|'[^'\\n]*'|\\S+)`, 'gi'), `$1${HIDDEN}`],
];

const isLongEnough = (value: string) => value.length >= SHORTEST_VALUE;

/** A password as the address has it, decoded, and as a header carries it. */
function passwordsIn(address: string): string[] {
  if (!URL.canParse(address)) return [];
  const { username, password } = new URL(address);
  if (!password) return [];
  const [user, plain] = [unescape(username), unescape(password)];
  return [password, plain, Buffer.from(`${user}:${plain}`).toString('base64')];
}

/** Any value may be a secret, or hold one as `name=value`. The names of files stay, since tracebacks are made of them. */
const secretsOfArguments = (words: readonly string[]): string[] =>
  words.flatMap((word, index) => {
    const [, option = words[index - 1] ?? '', value = word] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    if (SECRET_OPTION.test(option)) return value;
    if (value.startsWith('-') || existsSync(value)) return [];
    const parts = value.split(/[;,&]/).map((part) => part.replace(/^\s*([\w-]+[:=]\s*)+/, ''));
    return [...[value, ...parts].filter(isLongEnough), ...passwordsIn(value)];
  });

/** A line's value comes last, also where an editor has turned its tabs into spaces. */
const secretsOfCookies = (text: string): string[] =>
  text
    .split('\n')
    .filter((line) => !/^#(?!HttpOnly_)/.test(line))
    .map((line) => line.trim().split(/\s/).at(-1) ?? '')
    .filter(isLongEnough);

const secretsOfEnvironment = (): string[] =>
  Object.entries(process.env).flatMap(([name, value = '']) => {
    if (/^LISTER_/i.test(name)) return secretsOfArguments([value]);
    return /_PROXY$/i.test(name) ? passwordsIn(value) : [];
  });

export interface Entrusted {
  /** The text of the cookies file. */
  cookies?: string | undefined;
  proxy?: string | undefined;
  /** The operator's own arguments. */
  args?: readonly string[] | undefined;
}

export function withoutSecrets(text: string, { cookies = '', proxy = '', args = [] }: Entrusted = {}): string {
  const secrets = [
    ...secretsOfCookies(cookies),
    ...passwordsIn(proxy),
    ...secretsOfArguments(args),
    ...secretsOfEnvironment(),
  ];
  const withoutKnown = secrets
    .filter((secret) => secret.length >= SHORTEST_PASSWORD)
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  return SHAPES.reduce((rest, [shape, replacement]) => rest.replace(shape, replacement), withoutKnown);
}
