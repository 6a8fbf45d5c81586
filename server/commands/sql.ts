import { readFile, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SQL_FORMATS, TRUNCATED_HEADER, type SqlResult } from '../../core/contracts/sql.ts';
import { decodeText } from '../../core/text-files.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { connect, RemoteError, type RemoteFlags } from './remote.ts';

export interface SqlFlags extends RemoteFlags {
  file?: string;
  format?: string;
  output?: string;
}

const FORMATS: string[] = ['table', ...SQL_FORMATS];
// One long value does not widen its whole column beyond this.
const WIDEST_PADDING = 80;
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/gu;

/** Titles come from the open web: their control characters must not steer a terminal. */
const harmless = (line: string): string =>
  line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const harmlessLines = (lines: string): string => lines.split(/\r?\n/).map(harmless).join('\n');
const widthOf = (cell: string): number => [...cell.replace(WIDE, '  ')].length;

function toTable({ columns, rows, totals }: SqlResult): string {
  const show = (value: unknown) =>
    harmless(typeof value === 'string' ? value : value === null ? 'NULL' : JSON.stringify(value));
  const lines = [columns.map(({ name }) => name), ...rows, ...(totals ? [totals] : [])].map((row) => row.map(show));
  const widths = columns.map((_, column) =>
    Math.min(
      WIDEST_PADDING,
      lines.reduce((widest, line) => Math.max(widest, widthOf(line[column] ?? '')), 0),
    ),
  );
  const isNumeric = columns.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  const pad = (cell: string, column: number) => {
    const padding = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
    return isNumeric[column] ? padding + cell : cell + padding;
  };
  const printed = lines.map((line) => line.map(pad).join('  ').trimEnd());
  const rule = widths.map((width) => '-'.repeat(width)).join('  ');
  if (totals) printed.splice(-1, 0, rule);
  printed.splice(1, 0, rule);
  return `${printed.join('\n')}\n`;
}

async function readQuery(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument && file) throw new StartupError('Give the query as an argument or with --file, not both.');
  if (file) return attempt(`read ${file}`, async () => decodeText(await readFile(file)).text);
  if (argument && argument !== '-') return argument;
  if (process.stdin.isTTY) throw new StartupError('Give a query as an argument, with --file, or on standard input.');
  return attempt('read standard input', async () => decodeText(await buffer(process.stdin)).text);
}

export async function runSql(argument: string | undefined, flags: SqlFlags): Promise<void> {
  const { output } = flags;
  const format = flags.format ?? FORMATS.find((name) => extname(output ?? '').startsWith(`.${name}`)) ?? 'table';
  if (!FORMATS.includes(format)) throw new StartupError(`--format must be one of ${FORMATS.join(', ')}.`);
  const isForTerminal = !output && process.stdout.isTTY;
  if (isForTerminal && ['xlsx', 'arrow'].includes(format)) throw new StartupError(`${format} is binary. Use --output.`);

  const request = { query: await readQuery(argument, flags.file), format: format === 'table' ? 'json' : format };
  const reply = await connect(flags)
    .request('POST', '/sql', request)
    .catch((error: unknown) => {
      // The engine's complaint can quote data.
      throw error instanceof RemoteError ? new StartupError(harmlessLines(error.message)) : error;
    });
  const content =
    format === 'table' ? toTable((await reply.json()) as SqlResult) : Buffer.from(await reply.arrayBuffer());

  if (output) await attempt(`write ${output}`, () => writeFile(output, content));
  else print(isForTerminal ? `${harmlessLines(String(content)).trimEnd()}\n` : content);
  if (reply.headers.get(TRUNCATED_HEADER) === 'true') {
    console.error('crawlbook: The result was truncated at the row limit. Narrow the query.');
    process.exitCode = 2;
  }
}

function print(content: string | Buffer): void {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(content);
}
