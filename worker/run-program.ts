import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { RUN_FIELDS } from '../core/report/optional-fields.ts';
import { decodeText } from '../core/text-files.ts';
import { CrawlError, type Failure } from './crawler.ts';
import { withoutSecrets, type Entrusted } from './secrets.ts';

const MAX_LINE_BYTES = 1024 * 1024;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const KEPT_STDERR_BYTES = 64 * 1024;
const GRACE_MS = 2000;
const NEWLINE = 0x0a;

// An allow-list, so that a secret which crawlbook gains later stays out too.
const PASSED_VARIABLES = new RegExp(
  '^(PATH|HOME|USER|LOGNAME|LANG|LC_\\w+|TZ|TMPDIR|XDG_\\w+|(LD|DYLD)_LIBRARY_PATH|PYTHON\\w+|VIRTUAL_ENV|JAVA_HOME|' +
    'SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY|LISTER_\\w+)$',
  'i',
);

export interface Program {
  argv: readonly string[];
  input?: string | undefined;
  cwd?: string | undefined;
  /** What to hide in its error output. */
  entrusted?: Entrusted | undefined;
  /** Gets each line of standard output that is not blank. Throwing ends the program, and the run with that error. */
  onLine(line: string): void;
  /** Asked after each line. Once it is true the program is ended, and its status is `HAD_ENOUGH`. */
  hasEnough?: (() => boolean) | undefined;
}

export const HAD_ENOUGH = 'enough';

export interface Exit {
  /** The exit status, or the name of the signal that ended the program. */
  status: number | string;
  /** The end of what it wrote to standard error, without secrets. */
  stderr: string;
}

export class ProgramStartError extends CrawlError {
  constructor(name: string, cause: unknown) {
    super('CRAWLER_ERROR', `Cannot start ${name}: ${messageOf(cause)}`);
  }
}

export function withOutput(error: unknown, stderr: string): unknown {
  if (error instanceof CrawlError) error.output ??= stderr;
  return error;
}

const runningGroups = new Set<number>();

function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // Every process of the group has ended already.
  }
}

// A group of its own does not end with this process.
process.once('exit', () => runningGroups.forEach((group) => signalGroup(group, 'SIGKILL')));

/** Gives whether it read to the end. */
async function readLines(
  output: AsyncIterable<Buffer>,
  name: string,
  { onLine, hasEnough }: Program,
): Promise<boolean> {
  const tooMuch = (what: string, bytes: number) =>
    new CrawlError('CRAWLER_ERROR', `${name} printed ${what} than ${bytes / 1024 / 1024} MiB`);
  const checked = (line: Buffer) => {
    if (line.length > MAX_LINE_BYTES) throw tooMuch('a line longer', MAX_LINE_BYTES);
    return line;
  };
  const emit = (line: Buffer) => {
    // Trimming also drops a carriage return and a byte order mark.
    const text = checked(line).toString().trim();
    if (text) onLine(text);
  };
  let rest: Buffer = Buffer.alloc(0);
  let total = 0;
  for await (const chunk of output) {
    total += chunk.length;
    if (total > MAX_OUTPUT_BYTES) throw tooMuch('more', MAX_OUTPUT_BYTES);
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      emit(rest.subarray(0, end));
      if (hasEnough?.()) return false;
      rest = rest.subarray(end + 1);
    }
    checked(rest);
  }
  emit(rest);
  return true;
}

/** Runs a program without a shell. However the run ends, the program's process group has been ended with it. */
export async function runProgram(program: Program, signal: AbortSignal): Promise<Exit> {
  const { argv, input, cwd } = program;
  signal.throwIfAborted();
  const [file = '', ...args] = argv;
  const name = basename(file);
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => PASSED_VARIABLES.test(key)));
  const child = await new Promise<ChildProcessWithoutNullStreams>((resolve, reject) => {
    const starting = spawn(file, args, { cwd, env, detached: true });
    starting.once('error', reject).once('spawn', () => resolve(starting));
  }).catch((cause: unknown) => {
    throw new ProgramStartError(file, cause);
  });
  const group = Number(child.pid);
  runningGroups.add(group);

  let lastResort: NodeJS.Timeout | undefined;
  const stop = () => {
    if (runningGroups.has(group) && !lastResort) {
      signalGroup(group, 'SIGTERM');
      lastResort = setTimeout(() => signalGroup(group, 'SIGKILL'), GRACE_MS);
    }
    // A process that left the group could hold the pipes open for ever.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  child.once('exit', () => {
    clearTimeout(lastResort);
    signalGroup(group, 'SIGKILL');
    runningGroups.delete(group);
  });
  const closed = new Promise<Exit['status']>((resolve) => {
    child.once('close', (code, endedBy) => resolve(code ?? String(endedBy)));
  });

  let stderr: Buffer = Buffer.alloc(0);
  child.stderr.on('data', (chunk: Buffer) => (stderr = Buffer.concat([stderr, chunk]).subarray(-KEPT_STDERR_BYTES)));
  const errorOutput = () => withoutSecrets(stderr.toString(), program.entrusted);
  // A program need not read its input.
  child.stdin.on('error', () => {}).end(input);
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    const isWhole = await readLines(child.stdout, name, program);
    if (!isWhole) stop();
    const status = await closed;
    signal.throwIfAborted();
    return { status: isWhole ? status : HAD_ENOUGH, stderr: errorOutput() };
  } catch (error) {
    stop();
    await closed;
    throw withOutput(signal.aborted ? signal.reason : error, errorOutput());
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

/** How a crawling program gets at a platform. */
export interface ProgramAccess {
  cookiesFile?: string | undefined;
  proxy?: string | undefined;
  /** Holds each run's folder. A worker gives its own, which it empties at start, so that a kill leaves no cookies. */
  tempFolder?: string | undefined;
}

export interface Scratch {
  /** Private to this run, and removed after it. */
  folder: string;
  /** A copy, because yt-dlp rewrites the file as it exits, while another run may be reading it. */
  cookiesFile: string | undefined;
  /** Its text. */
  cookies: string | undefined;
}

const MAX_MESSAGE_LENGTH = 500;

async function readCookies(original: string): Promise<string> {
  // yt-dlp refuses the byte order mark and the UTF-16 that Windows tools save.
  const { text } = await readFile(original)
    .then(decodeText)
    .catch((error: Error) => {
      throw new CrawlError('CRAWLER_ERROR', `Cannot read the cookies file: ${error.message}`);
    });
  return text.replace(/\r\n?/g, '\n');
}

export async function withScratch<T>(access: ProgramAccess, use: (scratch: Scratch) => Promise<T>) {
  const { cookiesFile, tempFolder = tmpdir() } = access;
  const folder = await mkdtemp(join(tempFolder, 'crawlbook-run-'));
  try {
    if (!cookiesFile) return await use({ folder, cookiesFile: undefined, cookies: undefined });
    const [copy, cookies] = [join(folder, 'cookies.txt'), await readCookies(cookiesFile)];
    await writeFile(copy, cookies, { mode: 0o600 });
    return await use({ folder, cookiesFile: copy, cookies });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A program's own words, fit for a log: short, and without secrets. */
export const reportable = (message: string, entrusted?: Entrusted): string =>
  withoutSecrets(message, entrusted).trim().slice(0, MAX_MESSAGE_LENGTH).toWellFormed();

/** Why a run failed, and then as much of the end of its program's error output as a report keeps. */
export function errorMessageOf(failure: Failure): string {
  const reason = reportable(failure.message);
  const output = (failure instanceof CrawlError && failure.output?.trim().replace(/\r\n?/g, '\n')) || '';
  if (!output || reason.endsWith(output)) return reason;
  const room = RUN_FIELDS.error_message.max - reason.length - '\n\n…'.length;
  return `${reason}\n\n${output.length > room ? '…' : ''}${output.slice(-room)}`.toWellFormed();
}
