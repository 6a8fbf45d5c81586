import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { HOUR, SECOND } from '../../core/clock.ts';
import { TASK_KINDS, type TaskKind } from '../../core/contracts/tasks.ts';
import { PLATFORMS, type Platform } from '../../core/vocabulary.ts';
import { StartupError } from '../../infra/lifecycle.ts';
import {
  decimalIn,
  httpUrl,
  itemsOf,
  logLevel,
  matching,
  onOrOff,
  override,
  readAs,
  readVariables,
  whole,
  wholeIn,
  type Override,
} from '../../infra/settings.ts';
import type { WorkerSettings } from '../../worker/context.ts';
import { readMediaPlace, type MediaPlace } from '../wiring/media-config.ts';

export const nameOfKind = ({ platform, source_type }: TaskKind) => `${platform}:${source_type}`;
export const listerVariable = ({ platform, source_type }: TaskKind) =>
  `CRAWLBOOK_LISTER_${platform}_${source_type}`.toUpperCase();

const namesIn = (text: string) => itemsOf(text.toLowerCase());

const seconds = (min: number, max: number) => readAs(`from ${min} to ${max} seconds`, decimalIn(min, max));
const inMs = (min: number, max: number) => seconds(min, max).transform((value) => value * SECOND);

const forEachPlatform = <Value>(valueOf: (platform: Platform) => Value) =>
  Object.fromEntries(PLATFORMS.map((platform) => [platform, valueOf(platform)])) as Record<Platform, Value>;

/** `2`, `youtube=4`, or both with a comma between them. */
const perPlatform = (expected: string, read: (text: string) => number | undefined) =>
  readAs(`${expected}, for all platforms or like youtube=2,tiktok=1`, (text) => {
    const given = new Map<string, number>();
    for (const item of namesIn(text)) {
      const [, platform = 'all', number = ''] = new RegExp(`^(?:(${PLATFORMS.join('|')})=)?(.*)$`).exec(item) ?? [];
      const value = read(number);
      if (value === undefined) return undefined;
      given.set(platform, value);
    }
    return forEachPlatform((platform) => given.get(platform) ?? given.get('all'));
  }).optional();

const DEFAULT_CONCURRENCY = 2;
const DEFAULT_GAP_SECONDS = 5;
/** YouTube allows a guest about 300. */
const DEFAULT_EXTRACTIONS_PER_HOUR: Partial<Record<Platform, number>> = { youtube: 250 };

/** No shell is involved, so quotes would not do what they seem to. */
const words = readAs('words without quotes, or a JSON array of strings', (text) => {
  if (!text.startsWith('[')) return /["']/.test(text) ? undefined : text.split(/\s+/);
  try {
    return z.array(z.string()).min(1).parse(JSON.parse(text));
  } catch {
    return undefined;
  }
});

const kinds = readAs('pairs like youtube:query,tiktok:account', (text) => {
  const named = namesIn(text).map((name) => TASK_KINDS.find((kind) => nameOfKind(kind) === name));
  return named.every((kind) => kind !== undefined) ? [...new Set(named)] : undefined;
});

const connectionSchema = z.object({
  CRAWLBOOK_URL: httpUrl('http://host:3000'),
  CRAWLBOOK_TOKEN: z
    .string({ error: 'must be set to a token with the worker role, which an admin can create' })
    .regex(/^[^\r\n]+$/, { error: 'must be on one line' }),
});

const listersSchema = z.object(Object.fromEntries(TASK_KINDS.map((kind) => [listerVariable(kind), words.optional()])));

const variablesSchema = z.object({
  CRAWLBOOK_DATA_DIR: z.string().default('./data'),
  CRAWLBOOK_WORKER_DIR: z.string().optional(),
  CRAWLBOOK_WORKER_ID: matching(/^.{1,128}$/, 'up to 128 characters').optional(),
  CRAWLBOOK_WORKER_SERVES: kinds.optional(),
  CRAWLBOOK_WORKER_CONCURRENCY: perPlatform('a whole number from 1 to 64', wholeIn(1, 64)),
  CRAWLBOOK_WORKER_GAP_SECONDS: perPlatform('from 0 to 3600 seconds', decimalIn(0, 3600)),
  CRAWLBOOK_WORKER_EXTRACTIONS_PER_HOUR: perPlatform('a whole number from 1 to 100000', wholeIn(1, 100_000)),
  CRAWLBOOK_WORKER_POLL_SECONDS: inMs(0.01, 60).prefault('5'),
  CRAWLBOOK_WORKER_LEASE_SECONDS: whole(1, 86_400).default(600),
  CRAWLBOOK_WORKER_GRACE_SECONDS: inMs(0, 86_400).prefault('15'),
  CRAWLBOOK_WORKER_RETRIES: whole(0, 10).default(2),
  CRAWLBOOK_WORKER_RETRY_SECONDS: inMs(0.01, 60).prefault('2'),
  CRAWLBOOK_LIST_TIMEOUT_SECONDS: inMs(0.1, 86_400).prefault('600'),
  CRAWLBOOK_DETAILS_TIMEOUT_SECONDS: inMs(0.1, 86_400).prefault('120'),
  CRAWLBOOK_DOWNLOAD_TIMEOUT_SECONDS: inMs(0.1, 86_400).prefault('1800'),

  CRAWLBOOK_MEDIA_MAX_MB: whole(1, 1_000_000).default(2048),
  CRAWLBOOK_FETCH_MISSING_MEDIA: onOrOff.default(false),

  CRAWLBOOK_COOKIES_FILE: z.string().optional(),
  CRAWLBOOK_PROXY: readAs('like http://host:port or socks5://host:port', (text) =>
    /^(https?|socks(4a?|5h?)):\/\//.test(text) && URL.canParse(text) ? text : undefined,
  ).optional(),
  CRAWLBOOK_YT_DLP: z.string().optional(),
  CRAWLBOOK_YT_DLP_FORMAT: z.string().optional(),
  CRAWLBOOK_YT_DLP_ARGS: words.optional(),
  CRAWLBOOK_YT_DLP_GAP_SECONDS: seconds(0, 3600).default(1),

  LOG_LEVEL: logLevel,
});

/** Everything but the server, which `serve --worker` supplies itself. */
export interface WorkerSetup {
  settings: WorkerSettings;
  folder: string;
  /** Null in metadata-only mode. */
  media: MediaPlace | null;
  serves: TaskKind[] | undefined;
  commands: (TaskKind & { argv: string[] })[];
  access: { cookiesFile: string | undefined; proxy: string | undefined; tempFolder: string };
  /** Null when it is turned off. */
  ytDlp: {
    path?: string;
    format?: string;
    extraArgs?: string[];
    maxMediaBytes: number;
    requestGapSeconds: number;
  } | null;
  logLevel: string;
}

export interface WorkerConfig extends WorkerSetup {
  url: string;
  token: string;
}

const FLAGS = {
  url: ['--url', 'CRAWLBOOK_URL'],
  dataDir: ['--data-dir', 'CRAWLBOOK_DATA_DIR'],
  id: ['--id', 'CRAWLBOOK_WORKER_ID'],
  serves: ['--serves', 'CRAWLBOOK_WORKER_SERVES'],
  concurrency: ['--concurrency', 'CRAWLBOOK_WORKER_CONCURRENCY'],
  ytDlp: ['--yt-dlp', 'CRAWLBOOK_YT_DLP'],
} as const;

/** Command-line options. Each wins over its variable. */
export type WorkerFlags = { [Name in keyof typeof FLAGS | 'media']?: string };

export function readWorkerConfig(env: NodeJS.ProcessEnv, flags: WorkerFlags = {}): WorkerConfig {
  const CRAWLBOOK_URL = env.CRAWLBOOK_URL?.trim() || `http://127.0.0.1:${env.PORT?.trim() || 3000}`;
  const connection = readVariables(connectionSchema, { ...env, CRAWLBOOK_URL }, overridesOf(flags));
  return { ...readWorkerSetup(env, flags), url: connection.CRAWLBOOK_URL, token: connection.CRAWLBOOK_TOKEN };
}

export function readWorkerSetup(env: NodeJS.ProcessEnv, flags: WorkerFlags = {}): WorkerSetup {
  const given = readVariables(variablesSchema, env, overridesOf(flags));
  const listers = readVariables(listersSchema, env);
  const unknown = Object.keys(env).find(
    (name) => name.startsWith('CRAWLBOOK_LISTER_') && !(name in listersSchema.shape),
  );
  if (unknown) throw new StartupError(`${unknown} is not one of ${TASK_KINDS.map(listerVariable).join(', ')}.`);

  const folder = resolve(given.CRAWLBOOK_WORKER_DIR ?? join(given.CRAWLBOOK_DATA_DIR, 'worker'));
  const { CRAWLBOOK_WORKER_GAP_SECONDS: gaps, CRAWLBOOK_WORKER_EXTRACTIONS_PER_HOUR: hourly } = given;
  const extractionGapOf = (platform: Platform) => {
    // Whoever has set a gap has chosen the pace.
    const byDefault = gaps?.[platform] === undefined ? DEFAULT_EXTRACTIONS_PER_HOUR[platform] : undefined;
    return HOUR / (hourly?.[platform] ?? byDefault ?? Infinity);
  };
  const ytDlp = {
    path: given.CRAWLBOOK_YT_DLP,
    format: given.CRAWLBOOK_YT_DLP_FORMAT,
    extraArgs: given.CRAWLBOOK_YT_DLP_ARGS,
    maxMediaBytes: given.CRAWLBOOK_MEDIA_MAX_MB * 1024 * 1024,
    requestGapSeconds: given.CRAWLBOOK_YT_DLP_GAP_SECONDS,
  };
  return {
    settings: {
      // The same after a restart, and different for each worker on a host.
      workerId:
        given.CRAWLBOOK_WORKER_ID ?? `${hostname()}-${createHash('sha256').update(folder).digest('hex').slice(0, 6)}`,
      concurrency: forEachPlatform((platform) => given.CRAWLBOOK_WORKER_CONCURRENCY?.[platform] ?? DEFAULT_CONCURRENCY),
      gapMs: forEachPlatform((platform) => (gaps?.[platform] ?? DEFAULT_GAP_SECONDS) * SECOND),
      extractionGapMs: forEachPlatform(extractionGapOf),
      pollMs: given.CRAWLBOOK_WORKER_POLL_SECONDS,
      leaseSeconds: given.CRAWLBOOK_WORKER_LEASE_SECONDS,
      graceMs: given.CRAWLBOOK_WORKER_GRACE_SECONDS,
      listTimeoutMs: given.CRAWLBOOK_LIST_TIMEOUT_SECONDS,
      detailsTimeoutMs: given.CRAWLBOOK_DETAILS_TIMEOUT_SECONDS,
      downloadTimeoutMs: given.CRAWLBOOK_DOWNLOAD_TIMEOUT_SECONDS,
      retries: given.CRAWLBOOK_WORKER_RETRIES,
      retryMs: given.CRAWLBOOK_WORKER_RETRY_SECONDS,
      fetchesMissingMedia: given.CRAWLBOOK_FETCH_MISSING_MEDIA,
    },
    folder,
    media: readMediaPlace(env, given.CRAWLBOOK_DATA_DIR, flags.media),
    serves: given.CRAWLBOOK_WORKER_SERVES,
    commands: TASK_KINDS.flatMap((kind) => {
      const argv = listers[listerVariable(kind)];
      return argv ? [{ ...kind, argv }] : [];
    }),
    access: {
      cookiesFile: given.CRAWLBOOK_COOKIES_FILE && resolve(given.CRAWLBOOK_COOKIES_FILE),
      proxy: given.CRAWLBOOK_PROXY,
      tempFolder: join(folder, 'tmp'),
    },
    ytDlp: ytDlp.path?.toLowerCase() === 'off' ? null : ytDlp,
    logLevel: given.LOG_LEVEL,
  };
}

const overridesOf = (flags: WorkerFlags): Override[] =>
  Object.entries(FLAGS).map(([key, [flag, variable]]) => override(flag, variable, flags[key as keyof WorkerFlags]));
