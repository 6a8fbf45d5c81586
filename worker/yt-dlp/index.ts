import { resolve } from 'node:path';
import type { Lister, VideoFetcher } from '../crawler.ts';
import { ProgramStartError, runProgram } from '../run-program.ts';
import { findCompanions, type Companions } from './companions.ts';
import { ytDlpLister } from './list.ts';
import { ytDlpRunner, type YtDlpSettings } from './run.ts';
import { SERVED } from './targets.ts';
import { ytDlpFetcher } from './video.ts';

export type { YtDlpSettings };

export interface YtDlp extends VideoFetcher {
  version: string;
  serves: (typeof SERVED)[number][];
  list: Lister;
  companions(signal: AbortSignal): Promise<Companions>;
}

export class YtDlpMissingError extends Error {
  constructor(cause: string) {
    super(
      `yt-dlp is needed, and could not be run (${cause}). Install it with \`pipx install "yt-dlp[default,curl-cffi]"\` ` +
        'or `brew install yt-dlp`, and put it on PATH or name it in CRAWLBOOK_YT_DLP.',
    );
  }
}

const START_TIMEOUT_MS = 60_000;

async function versionOf(program: string): Promise<string> {
  let version = '';
  const signal = AbortSignal.timeout(START_TIMEOUT_MS);
  const { status, stderr } = await runProgram(
    { argv: [program, '--ignore-config', '--version'], onLine: (line) => (version = line) },
    signal,
  ).catch((error: unknown) => {
    if (signal.aborted) throw new YtDlpMissingError(`${program} --version did not answer`);
    throw error instanceof ProgramStartError ? new YtDlpMissingError(error.message) : error;
  });
  if (status === 0 && /^\d{4}\.\d+\.\d+/.test(version)) return version;
  throw new YtDlpMissingError(stderr.trim().split('\n').at(-1) || `${program} did not print a version of yt-dlp`);
}

export async function openYtDlp(settings: YtDlpSettings = {}): Promise<YtDlp> {
  const path = settings.path || 'yt-dlp';
  // Each run has a working folder of its own.
  const program = path.includes('/') ? resolve(path) : path;
  const version = await versionOf(program);
  const run = ytDlpRunner(program, settings);
  const companions = (signal: AbortSignal) => findCompanions(program, settings, signal);
  const fetcher = ytDlpFetcher(run, settings, companions);
  return { version, serves: [...SERVED], list: ytDlpLister(run), companions, ...fetcher };
}
