import { CrawlError } from '../crawler.ts';
import { reportable, runProgram } from '../run-program.ts';
import { RUNTIME_ARGS, type YtDlpSettings } from './run.ts';

/** The programs and libraries that yt-dlp itself finds, each by its version or name. */
export interface Companions {
  ffmpeg: string | undefined;
  /** Such as `node-22.20.0`. */
  runtimes: string[];
  tooOldRuntimes: string[];
  /** The script that a runtime solves YouTube's challenges with. */
  solver: string | undefined;
  /** Lets yt-dlp pass for a browser, which TikTok asks of it. */
  curlCffi: string | undefined;
}

const TOO_OLD = ' (unsupported)';

/** Reads the header that `--verbose` prints. Given no address, yt-dlp then stops without a request. */
export async function findCompanions(
  program: string,
  { extraArgs = [] }: YtDlpSettings,
  signal: AbortSignal,
): Promise<Companions> {
  const argv = [program, '--ignore-config', '--verbose', ...RUNTIME_ARGS, ...extraArgs];
  const { stderr } = await runProgram({ argv, onLine: () => undefined }, signal);
  const listed = (heading: string) => new RegExp(`^\\[debug\\] ${heading}: (.*)$`, 'm').exec(stderr)?.[1]?.split(', ');
  const programs = listed('exe versions');
  if (!programs) {
    throw new CrawlError(
      'CRAWLER_ERROR',
      reportable(stderr.trim().split('\n').at(-1) || 'yt-dlp gave no reason', { args: extraArgs }),
    );
  }
  const library = (name: string) => listed('Optional libraries')?.find((found) => found.startsWith(name));
  const runtimes = listed('JS runtimes')?.filter((runtime) => !runtime.startsWith('none')) ?? [];
  const mayFetchSolver = extraArgs.some((word) => /(^|=)ejs:(github|npm)$/.test(word));
  return {
    ffmpeg: programs.find((found) => found.startsWith('ffmpeg '))?.split(' ')[1],
    runtimes: runtimes.filter((runtime) => !runtime.endsWith(TOO_OLD)),
    tooOldRuntimes: runtimes.filter((runtime) => runtime.endsWith(TOO_OLD)).map((name) => name.replace(TOO_OLD, '')),
    solver: library('yt_dlp_ejs') ?? (mayFetchSolver ? 'fetched by yt-dlp (--remote-components)' : undefined),
    curlCffi: library('curl_cffi'),
  };
}
