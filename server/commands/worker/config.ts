import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { SECOND } from '../../../core/clock.ts';
import { TASK_KINDS, type TaskKind } from '../../../core/contracts/tasks.ts';
import type { WorkerSettings } from '../../../worker/context.ts';
import type { BucketSettings } from '../../../worker/media/bucket-store.ts';
import { StartupError } from '../../../infra/process/startup-error.ts';
import { override, readVariables, type Override } from '../../../infra/process/variables.ts';
import { bucketSchema, connectionSchema, listersSchema, listerVariable, variablesSchema } from './variables.ts';

/** Everything but the server, which `serve --worker` supplies itself. */
export interface WorkerSetup {
  settings: WorkerSettings;
  folder: string;
  /** Null in metadata-only mode. */
  media: { folder: string } | BucketSettings | null;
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
  media: ['--media', 'CRAWLBOOK_MEDIA'],
  ytDlp: ['--yt-dlp', 'CRAWLBOOK_YT_DLP'],
} as const;

/** Command-line options. Each wins over its variable. */
export type WorkerFlags = { [Name in keyof typeof FLAGS]?: string };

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
  const { youtube, tiktok, instagram } = given.CRAWLBOOK_WORKER_GAP_SECONDS;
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
      concurrency: given.CRAWLBOOK_WORKER_CONCURRENCY,
      gapMs: { youtube: youtube * SECOND, tiktok: tiktok * SECOND, instagram: instagram * SECOND },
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
    media: readMedia(given.CRAWLBOOK_MEDIA ?? join(given.CRAWLBOOK_DATA_DIR, 'media'), env),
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

function readMedia(location: string, env: NodeJS.ProcessEnv): WorkerSetup['media'] {
  if (location.toLowerCase() === 'none') return null;
  if (!/^s3:\/\//i.test(location)) return { folder: resolve(location) };
  const [, bucket = '', ...folders] = location.split('/').filter(Boolean);
  const given = readVariables(bucketSchema, env);
  return {
    bucket,
    prefix: folders.map((name) => `${name}/`).join(''),
    endpoint: given.CRAWLBOOK_S3_ENDPOINT,
    region: given.CRAWLBOOK_S3_REGION,
    accessKeyId: given.CRAWLBOOK_S3_ACCESS_KEY_ID,
    secretAccessKey: given.CRAWLBOOK_S3_SECRET_ACCESS_KEY,
    isPathStyle: given.CRAWLBOOK_S3_PATH_STYLE,
  };
}

const overridesOf = (flags: WorkerFlags): Override[] =>
  Object.entries(FLAGS).map(([key, [flag, variable]]) => override(flag, variable, flags[key as keyof WorkerFlags]));
