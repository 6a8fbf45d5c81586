import { runProgram, withOutput, withScratch, type Exit, type ProgramAccess } from '../run-program.ts';

export interface YtDlpSettings extends ProgramAccess {
  /** The program. By default it is looked for on PATH. */
  path?: string | undefined;
  extraArgs?: string[] | undefined;
  /** A yt-dlp format selector. */
  format?: string | undefined;
  maxMediaBytes?: number | undefined;
  /** The pause between the requests of one yt-dlp run. */
  requestGapSeconds?: number | undefined;
}

export interface Target {
  /** The only extractor that may take the address. */
  extractor: string;
  address: string;
}

export interface Call {
  target: Target;
  args: string[];
  onLine(line: string): void;
  hasEnough?: (() => boolean) | undefined;
}

/** Runs yt-dlp once. `conclude` may read what it left in its working folder. */
export type RunYtDlp = <T>(
  call: Call,
  signal: AbortSignal,
  conclude: (exit: Exit, folder: string) => T | Promise<T>,
) => Promise<T>;

// YouTube's challenges need a JavaScript runtime. yt-dlp prefers Deno, and refuses a Node older than this.
const OLDEST_NODE_RUNTIME = 22;
export const RUNTIME_ARGS =
  parseInt(process.versions.node) >= OLDEST_NODE_RUNTIME ? ['--js-runtimes', `node:${process.execPath}`] : [];

const COMMON_ARGS = [
  ...['--ignore-config', '--color', 'never', '--encoding', 'utf-8', '--abort-on-error'],
  ...['--socket-timeout', '30'],
  ...['--extractor-args', 'youtube:raise_incomplete_data'],
  ...RUNTIME_ARGS,
];

// Its retries follow each other at once, while the scheduler's wait. But TikTok answers some of yt-dlp's random device
// ids with the first page again, and there each retry draws another id.
const extractorRetries = ({ extractor }: Target) => (extractor === 'tiktok:user' ? 5 : 1);

/** One word of a yt-dlp configuration file. */
const quoted = (word: string) => `"${word.replace(/["\\]/g, '\\$&')}"`;

export function ytDlpRunner(program: string, settings: YtDlpSettings): RunYtDlp {
  const { proxy, requestGapSeconds, extraArgs = [] } = settings;
  // Read as configuration from standard input, because anyone on the machine can see a command line.
  const input = proxy ? `--proxy ${quoted(proxy)}` : undefined;
  return ({ target, args, onLine, hasEnough }, signal, conclude) =>
    withScratch(settings, async ({ folder, cookiesFile, cookies }) => {
      const argv = [
        program,
        ...COMMON_ARGS,
        ...['--extractor-retries', String(extractorRetries(target))],
        ...(input ? ['--config-locations', '-'] : []),
        ...(cookiesFile ? ['--cookies', cookiesFile] : []),
        ...(requestGapSeconds ? ['--sleep-requests', String(requestGapSeconds)] : []),
        ...extraArgs,
        ...args,
        ...['--use-extractors', target.extractor],
        ...(args.includes('--load-info-json') ? [] : ['--', target.address]),
      ];
      const entrusted = { cookies, proxy, args: extraArgs };
      const exit = await runProgram({ argv, input, cwd: folder, entrusted, onLine, hasEnough }, signal);
      try {
        return await conclude(exit, folder);
      } catch (error) {
        throw withOutput(error, exit.stderr);
      }
    });
}
