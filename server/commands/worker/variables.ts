import { z } from 'zod';
import { SECOND } from '../../../core/clock.ts';
import { TASK_KINDS, type TaskKind } from '../../../core/contracts/tasks.ts';
import { PLATFORMS, type Platform } from '../../../core/vocabulary.ts';
import { decimalIn, itemsOf, logLevel, onOrOff, readAs, whole, wholeIn } from '../../../infra/process/variables.ts';

export const nameOfKind = ({ platform, source_type }: TaskKind) => `${platform}:${source_type}`;
export const listerVariable = ({ platform, source_type }: TaskKind) =>
  `CRAWLBOOK_LISTER_${platform}_${source_type}`.toUpperCase();

const matching = (pattern: RegExp, expected: string) => z.string().regex(pattern, { error: `must be ${expected}` });
const namesIn = (text: string) => itemsOf(text.toLowerCase());

const seconds = (min: number, max: number) => readAs(`from ${min} to ${max} seconds`, decimalIn(min, max));
const inMs = (min: number, max: number) => seconds(min, max).transform((value) => value * SECOND);

const httpUrl = (example: string) =>
  readAs(`like ${example}, with no password in it`, (text) =>
    /^https?:\/\/[^@\s]+$/.test(text) && URL.canParse(text) ? text : undefined,
  );

/** `2`, `youtube=4`, or both with a comma between them. */
const perPlatform = (expected: string, read: (text: string) => number | undefined, fallback: number) =>
  readAs(`${expected}, for all platforms or like youtube=2,tiktok=1`, (text) => {
    const given = new Map<string, number>();
    for (const item of namesIn(text)) {
      const [, platform = 'all', number = ''] = new RegExp(`^(?:(${PLATFORMS.join('|')})=)?(.*)$`).exec(item) ?? [];
      const value = read(number);
      if (value === undefined) return undefined;
      given.set(platform, value);
    }
    const values = PLATFORMS.map((platform) => [platform, given.get(platform) ?? given.get('all') ?? fallback]);
    return Object.fromEntries(values) as Record<Platform, number>;
  }).prefault(String(fallback));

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

export const connectionSchema = z.object({
  CRAWLBOOK_URL: httpUrl('http://host:3000'),
  CRAWLBOOK_TOKEN: z
    .string({ error: 'must be set to a token with the worker role, which an admin can create' })
    .regex(/^[^\r\n]+$/, { error: 'must be on one line' }),
});

export const listersSchema = z.object(
  Object.fromEntries(TASK_KINDS.map((kind) => [listerVariable(kind), words.optional()])),
);

export const variablesSchema = z.object({
  CRAWLBOOK_DATA_DIR: z.string().default('./data'),
  CRAWLBOOK_WORKER_DIR: z.string().optional(),
  CRAWLBOOK_WORKER_ID: matching(/^.{1,128}$/, 'up to 128 characters').optional(),
  CRAWLBOOK_WORKER_SERVES: kinds.optional(),
  CRAWLBOOK_WORKER_CONCURRENCY: perPlatform('a whole number from 1 to 64', wholeIn(1, 64), 2),
  CRAWLBOOK_WORKER_GAP_SECONDS: perPlatform('from 0 to 3600 seconds', decimalIn(0, 3600), 5),
  CRAWLBOOK_WORKER_POLL_SECONDS: inMs(0.01, 60).prefault('5'),
  CRAWLBOOK_WORKER_LEASE_SECONDS: whole(1, 86_400).default(600),
  CRAWLBOOK_WORKER_GRACE_SECONDS: inMs(0, 86_400).prefault('15'),
  CRAWLBOOK_WORKER_RETRIES: whole(0, 10).default(2),
  CRAWLBOOK_WORKER_RETRY_SECONDS: inMs(0.01, 60).prefault('2'),
  CRAWLBOOK_LIST_TIMEOUT_SECONDS: inMs(0.1, 86_400).prefault('600'),
  CRAWLBOOK_DETAILS_TIMEOUT_SECONDS: inMs(0.1, 86_400).prefault('120'),
  CRAWLBOOK_DOWNLOAD_TIMEOUT_SECONDS: inMs(0.1, 86_400).prefault('1800'),

  CRAWLBOOK_MEDIA: matching(
    /^(?![a-z][\w+.-]*:\/\/)|^s3:\/\/[a-z\d][a-z\d.-]{1,62}(\/[\w./-]{0,200})?$/i,
    'a folder, s3://bucket/prefix or none',
  ).optional(),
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

const forBucket = { error: 'must be set when media goes to a bucket' };
export const bucketSchema = z.object({
  CRAWLBOOK_S3_ENDPOINT: z.string(forBucket).pipe(httpUrl('https://host:port')),
  CRAWLBOOK_S3_ACCESS_KEY_ID: z.string(forBucket),
  CRAWLBOOK_S3_SECRET_ACCESS_KEY: z.string(forBucket),
  CRAWLBOOK_S3_REGION: matching(/^[\w-]+$/, 'like us-east-1').default('us-east-1'),
  CRAWLBOOK_S3_PATH_STYLE: onOrOff.default(true),
});
