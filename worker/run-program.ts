import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { basename } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { CrawlError } from './crawler.ts';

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
  /** Gets each line of standard output that is not blank. Throwing ends the program, and the run with that error. */
  onLine(line: string): void;
}

export interface Exit {
  /** The exit status, or the name of the signal that ended the program. */
  status: number | string;
  /** The end of what it wrote to standard error. */
  stderr: string;
}

export class ProgramStartError extends CrawlError {
  constructor(name: string, cause: unknown) {
    super('CRAWLER_ERROR', `Cannot start ${name}: ${messageOf(cause)}`);
  }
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

async function readLines(output: AsyncIterable<Buffer>, name: string, onLine: Program['onLine']): Promise<void> {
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
      rest = rest.subarray(end + 1);
    }
    checked(rest);
  }
  emit(rest);
}

/** Runs a program without a shell. However the run ends, the program's process group has been ended with it. */
export async function runProgram({ argv, input, cwd, onLine }: Program, signal: AbortSignal): Promise<Exit> {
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
  // A program need not read its input.
  child.stdin.on('error', () => {}).end(input);
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    await readLines(child.stdout, name, onLine);
    const status = await closed;
    signal.throwIfAborted();
    return { status, stderr: stderr.toString() };
  } catch (error) {
    stop();
    await closed;
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
