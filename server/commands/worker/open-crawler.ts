import { access, constants } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import type { Logger } from 'pino';
import { TASK_KINDS, type TaskKind } from '../../../core/contracts/tasks.ts';
import { messageOf } from '../../../core/errors.ts';
import { commandLister } from '../../../worker/command-lister.ts';
import type { Crawler } from '../../../worker/context.ts';
import { openYtDlp, YtDlpMissingError } from '../../../worker/yt-dlp/index.ts';
import { attempt, StartupError } from '../../../infra/process/startup-error.ts';
import type { WorkerSetup } from './config.ts';
import { listerVariable, nameOfKind } from './variables.ts';

const isKind = (one: TaskKind) => (other: TaskKind) => nameOfKind(one) === nameOfKind(other);

/** Each kind of task gets its command, or else yt-dlp if that can list it. */
export async function openCrawler(setup: WorkerSetup, logger: Logger): Promise<Crawler> {
  const { cookiesFile } = setup.access;
  if (cookiesFile) await attempt('read CRAWLBOOK_COOKIES_FILE', () => access(cookiesFile, constants.R_OK));
  const ytDlp = await findYtDlp(setup, logger);

  const listers = (setup.serves ?? TASK_KINDS).flatMap((kind) => {
    const command = setup.commands.find(isKind(kind));
    if (command) return [{ ...kind, list: commandLister(command.argv, setup.access) }];
    if (ytDlp?.serves.some(isKind(kind))) return [{ ...kind, list: ytDlp.list }];
    if (!setup.serves) return [];
    throw new StartupError(`Nothing can list ${nameOfKind(kind)}. Set ${listerVariable(kind)}: see docs/listers.md.`);
  });
  if (listers.length === 0) {
    throw new StartupError('With yt-dlp off, a worker needs a CRAWLBOOK_LISTER_… command: see docs/listers.md.');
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
