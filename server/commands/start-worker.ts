import { access, constants, mkdir, rm } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import type { Logger } from 'pino';
import { CrawlbookError, createClient } from '../../client/index.ts';
import { MINUTE, SECOND, type Clock } from '../../core/clock.ts';
import { TASK_KINDS, type TaskKind } from '../../core/contracts/tasks.ts';
import { messageOf } from '../../core/errors.ts';
import { lockFolder } from '../../infra/disk.ts';
import { attempt, startOrClose, StartupError, type Teardown } from '../../infra/lifecycle.ts';
import type { MediaStore } from '../../infra/media/media-store.ts';
import { commandLister } from '../../worker/command-lister.ts';
import type { Crawler } from '../../worker/context.ts';
import { inspectSetup } from '../../worker/inspect-setup.ts';
import { runLeaseLoop } from '../../worker/lease-loop.ts';
import { openSpool } from '../../worker/spool.ts';
import { openYtDlp, YtDlpMissingError, type YtDlp } from '../../worker/yt-dlp/index.ts';
import { openMediaStore } from '../wiring/media-config.ts';
import { listerVariable, nameOfKind, type WorkerConfig, type WorkerSetup } from './worker-config.ts';

const LAST_DELIVERY_MS = 5 * SECOND;

export interface Worker {
  /** Such as `youtube:query`. */
  serves: string[];
  /** Settles once the worker has stopped. It rejects if the server turned it away. */
  finished: Promise<void>;
  /** Lets runs finish within the grace period, and hands back the rest. */
  stop(): Promise<void>;
}

/** `crawler` stands in for the configured listers and yt-dlp. */
export function startWorker(config: WorkerConfig, clock: Clock, logger: Logger, crawler?: Crawler): Promise<Worker> {
  const { settings, folder, url, token } = config;
  return startOrClose(logger, async (teardown) => {
    const { listers, fetcher } = crawler ?? (await openCrawler(config, clock, logger));
    const client = createClient({ url, token });
    const { tempFolder } = config.access;
    const spool = await attempt(useFolder(folder), async () => {
      teardown.add(lockFolder(folder).release);
      await rm(tempFolder, { recursive: true, force: true });
      await mkdir(tempFolder);
      return openSpool({ folder: join(folder, 'spool'), client, retryMs: settings.retryMs, logger });
    });
    teardown.add(() => spool.close(LAST_DELIVERY_MS));
    const store = await openStore(config, clock, teardown);

    const stopping = new AbortController();
    const context = { settings, client, listers, fetcher, store, spool, tempFolder, clock, logger };
    const finished = runLeaseLoop(context, stopping.signal).catch(explainRefusal).finally(teardown.run);
    // Whoever awaits `finished` or `stop` still gets the error.
    finished.catch(() => undefined);
    const serves = listers.map(nameOfKind);
    logger.info({ worker_id: settings.workerId, url, serves }, 'The worker has started');
    const stop = () => {
      stopping.abort();
      return finished;
    };
    return { serves, finished, stop };
  });
}

/** Tries the folder and the media store, for a worker that can start only after something slow. */
export function checkWorkplace(setup: WorkerSetup, clock: Clock, logger: Logger): Promise<void> {
  return startOrClose(logger, async (teardown) => {
    teardown.add((await takeFolder(setup.folder)).release);
    await openStore(setup, clock, teardown);
    await teardown.run();
  });
}

const useFolder = (folder: string) => `use the folder ${folder} (CRAWLBOOK_WORKER_DIR)`;

export const takeFolder = (folder: string) => attempt(useFolder(folder), () => lockFolder(folder));

export async function openStore({ media }: WorkerSetup, clock: Clock, teardown: Teardown): Promise<MediaStore | null> {
  if (!media) return null;
  return attempt('store media (CRAWLBOOK_MEDIA)', async () => {
    const store = await openMediaStore(media, clock);
    teardown.add(() => store.close());
    await store.check(AbortSignal.timeout(MINUTE));
    return store;
  });
}

function explainRefusal(cause: unknown): never {
  if (!(cause instanceof CrawlbookError)) throw cause;
  const isAboutToken = cause.status === 401 || cause.status === 403;
  const what = isAboutToken ? 'The server refused CRAWLBOOK_TOKEN' : 'Cannot lease tasks at --url (CRAWLBOOK_URL)';
  throw new StartupError(`${what}: ${cause.message}`, { cause });
}

const isKind = (one: TaskKind) => (other: TaskKind) => nameOfKind(one) === nameOfKind(other);

/** Warns of what `worker --check` would. */
export async function openCrawler(setup: WorkerSetup, clock: Clock, logger: Logger): Promise<Crawler> {
  const { cookiesFile } = setup.access;
  if (cookiesFile) await attempt('read CRAWLBOOK_COOKIES_FILE', () => access(cookiesFile, constants.R_OK));
  const crawler = await findCrawler(setup, logger);
  for (const { level, subject, text } of await inspectCrawler(setup, crawler, clock)) {
    if (level !== 'ok') logger.warn(`${subject}: ${text}`);
  }
  return crawler;
}

export interface FoundCrawler extends Crawler {
  fetcher: YtDlp | null;
}

export function inspectCrawler({ access, media }: WorkerSetup, { listers, fetcher }: FoundCrawler, clock: Clock) {
  const platforms = listers.map(({ platform }) => platform);
  const { cookiesFile } = access;
  return inspectSetup({ ytDlp: fetcher, cookiesFile, platforms, storesMedia: media !== null }, clock.now());
}

/** Each kind of task gets its command, or else yt-dlp if that can list it. */
export async function findCrawler(setup: WorkerSetup, logger: Logger): Promise<FoundCrawler> {
  const ytDlp = await findYtDlp(setup, logger);

  const listers = (setup.serves ?? TASK_KINDS).flatMap((kind) => {
    const command = setup.commands.find(isKind(kind));
    if (command) return [{ ...kind, list: commandLister(command.argv, setup.access) }];
    if (ytDlp?.serves.some(isKind(kind))) return [{ ...kind, list: ytDlp.list }];
    if (!setup.serves) return [];
    throw new StartupError(
      `Nothing can list ${nameOfKind(kind)}. Set ${listerVariable(kind)}: see docs/crawlers/listers.md.`,
    );
  });
  if (listers.length === 0) {
    throw new StartupError(
      'With yt-dlp off, a worker needs a CRAWLBOOK_LISTER_… command: see docs/crawlers/listers.md.',
    );
  }
  for (const command of setup.commands) if (listers.some(isKind(command))) await requireProgram(command);
  return { listers, fetcher: ytDlp };
}

/** A misspelt command would use up the retries of every task of its kind. */
async function requireProgram({ argv: [program = ''], ...kind }: WorkerSetup['commands'][number]): Promise<void> {
  const folders = program.includes('/') ? ['.'] : (process.env.PATH ?? '/usr/bin:/bin').split(delimiter);
  await Promise.any(folders.map((folder) => access(resolve(folder, program), constants.X_OK))).catch(() => {
    throw new StartupError(`${listerVariable(kind)} names a program that is missing or not executable.`);
  });
}

async function findYtDlp({ ytDlp, media, commands, serves, access }: WorkerSetup, logger: Logger) {
  if (!ytDlp) {
    if (!media) return null;
    throw new StartupError('Downloads need yt-dlp. With CRAWLBOOK_YT_DLP=off, set CRAWLBOOK_MEDIA=none.');
  }
  try {
    const opened = await openYtDlp({ ...ytDlp, ...access });
    logger.info({ version: opened.version }, 'Found yt-dlp');
    return opened;
  } catch (cause) {
    const commandsSuffice = serves?.every((kind) => commands.some(isKind(kind))) ?? commands.length > 0;
    const isOptional = commandsSuffice && !media && !ytDlp.path;
    if (!(cause instanceof YtDlpMissingError && isOptional)) throw new StartupError(messageOf(cause), { cause });
    logger.warn('yt-dlp is not installed, so rules go by what the listers print');
    return null;
  }
}
