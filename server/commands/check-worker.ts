import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { CrawlbookError, createClient } from '../../client/index.ts';
import { SECOND, type Clock } from '../../core/clock.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { createTeardown } from '../../infra/lifecycle.ts';
import type { Finding } from '../../worker/inspect-setup.ts';
import { findCrawler, inspectCrawler, openStore, takeFolder, type FoundCrawler } from './start-worker.ts';
import { nameOfKind, readWorkerConfig, readWorkerSetup, type WorkerFlags, type WorkerSetup } from './worker-config.ts';

const SERVER_TIMEOUT_MS = 10 * SECOND;

async function tryOut(subject: string, step: () => Promise<string>): Promise<Finding> {
  try {
    return { subject, level: 'ok', text: await step() };
  } catch (error) {
    return { subject, level: 'fail', text: messageOf(error) };
  }
}

async function checkCrawler(setup: WorkerSetup, clock: Clock): Promise<Finding[]> {
  let crawler: FoundCrawler = { listers: [], fetcher: null };
  const listers = await tryOut('Listers', async () => {
    crawler = await findCrawler(setup, pino({ level: 'silent' }));
    const kinds = crawler.listers.map(nameOfKind).join(', ');
    return crawler.fetcher ? kinds : `${kinds}, without yt-dlp`;
  });
  return [listers, ...(await inspectCrawler(setup, crawler, clock))];
}

async function checkFolder({ folder }: WorkerSetup): Promise<Finding> {
  const subject = 'Folder';
  try {
    (await takeFolder(folder)).release();
    return { subject, level: 'ok', text: folder };
  } catch (error) {
    // The worker that is being checked may well be running.
    const isInUse = error instanceof Error && error.cause instanceof AppError && error.cause.code === 'FOLDER_IN_USE';
    return isInUse
      ? {
          subject,
          level: 'warn',
          text: `A worker is running on ${folder}. Another needs its own CRAWLBOOK_WORKER_DIR.`,
        }
      : { subject, level: 'fail', text: messageOf(error) };
  }
}

async function checkStore(setup: WorkerSetup, clock: Clock): Promise<string> {
  const teardown = createTeardown();
  await openStore(setup, clock, teardown).finally(teardown.run);
  if (!setup.media) return 'None: metadata only';
  return `${'folder' in setup.media ? setup.media.folder : 'The bucket'} can be written`;
}

/** Renews a lease that does not exist, which needs the right to crawl and changes nothing. */
async function checkServer(env: NodeJS.ProcessEnv, flags: WorkerFlags): Promise<string> {
  const { url, token } = readWorkerConfig(env, flags);
  try {
    await createClient({ url, token, timeoutMs: SERVER_TIMEOUT_MS }).renew(randomUUID());
  } catch (cause) {
    if (!(cause instanceof CrawlbookError)) throw cause;
    if (cause.code !== 'RUN_NOT_FOUND') {
      const isAboutToken = cause.status === 401 || cause.status === 403;
      const advice = isAboutToken
        ? 'Set CRAWLBOOK_TOKEN to a token with the worker role, which an admin can create.'
        : 'Check --url (CRAWLBOOK_URL), and that the server is running.';
      throw new Error(`${cause.message} ${advice}`, { cause });
    }
  }
  return `${new URL(url).origin} accepts the token`;
}

/** Tries all that a worker needs. It leases no task and asks no platform. */
export async function checkWorker(env: NodeJS.ProcessEnv, flags: WorkerFlags, clock: Clock): Promise<Finding[]> {
  const setup = readWorkerSetup(env, flags);
  return [
    ...(await checkCrawler(setup, clock)),
    await checkFolder(setup),
    await tryOut('Media store', () => checkStore(setup, clock)),
    await tryOut('Server', () => checkServer(env, flags)),
  ];
}

export function printFindings(findings: Finding[]): void {
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  for (const { level, subject, text } of findings) {
    console.log(`${(level === 'ok' ? level : level.toUpperCase()).padEnd(4)}  ${subject.padEnd(width)}  ${text}`);
  }
  const hasFailed = findings.some(({ level }) => level === 'fail');
  console.log(hasFailed ? '\nThe worker is not ready: mend what is marked FAIL.' : '\nThe worker is ready.');
  if (hasFailed) process.exitCode = 1;
}
