import { createWriteStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/clock.ts';
import { hasTotals, SQL_EXPORT_FORMATS } from '../../core/contracts/sql-export.ts';
import { SQL_FORMATS, TRUNCATED_HEADER, type SqlResult } from '../../core/contracts/sql.ts';
import { decodeText } from '../../core/text-files.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { downloadToFile, downloadToOutput, saveFile } from './download.ts';
import { connect, RemoteError, type RemoteFlags } from './remote.ts';
import { isSpecialFile } from './whole-file.ts';

export interface SqlFlags extends RemoteFlags {
  file?: string;
  format?: string;
  output?: string;
  /** Each is `name=value`. */
  param?: string[];
}

const QUERY_FORMATS: string[] = ['table', ...SQL_FORMATS];
const EXPORT_FORMATS: readonly string[] = SQL_EXPORT_FORMATS;
const FORMATS = [...new Set([...QUERY_FORMATS, ...EXPORT_FORMATS])];
const FORMAT_BY_ENDING: Record<string, string> = { arrows: 'arrow', jsonl: 'ndjson' };
const MOST_TRIES = 20;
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

function formatOf({ format, output = '' }: SqlFlags): string {
  if (format && !FORMATS.includes(format)) throw new StartupError(`--format must be one of ${FORMATS.join(', ')}.`);
  const ending = extname(output).slice(1).toLowerCase();
  return format ?? FORMATS.find((name) => name === (FORMAT_BY_ENDING[ending] ?? ending)) ?? 'table';
}

function parameterOf(assignment: string): [name: string, value: string] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!name) throw new StartupError(`--param takes name=value, and ${harmless(assignment)} is not that.`);
  return [name, value];
}

export async function runSql(argument: string | undefined, flags: SqlFlags): Promise<void> {
  const { output } = flags;
  const format = formatOf(flags);
  const isForTerminal = !output && process.stdout.isTTY;
  if (isForTerminal && !['table', 'csv', 'json'].includes(format)) {
    throw new StartupError(`${format} is not for a terminal. Use --output.`);
  }
  const parameters = flags.param && Object.fromEntries(flags.param.map(parameterOf));
  const query = await readQuery(argument, flags.file);
  const server = connect(flags);
  async function post(path: string): Promise<Response> {
    for (let tries = 1; ; tries++) {
      try {
        return await server.request('POST', path, { query, parameters, format: format === 'table' ? 'json' : format });
      } catch (error) {
        if (!(error instanceof RemoteError)) throw error;
        const seconds = error.code === 'EXPORT_BUSY' ? error.retryAfterSeconds : undefined;
        // The engine's complaint can quote data.
        if (seconds === undefined || tries === MOST_TRIES) throw new StartupError(harmlessLines(error.message));
        console.error(`crawlbook: Other exports are running. Trying again in ${seconds} s.`);
        await sleep(seconds * SECOND);
      }
    }
  }

  const isForFile = output && !(await attempt(`write ${output}`, () => isSpecialFile(output)));
  const isExport = !QUERY_FORMATS.includes(format) || (output && EXPORT_FORMATS.includes(format) && !hasTotals(query));
  if (isExport && isForFile) return downloadToFile(output, format, () => post('/sql:export'));
  if (isExport) {
    const reply = await post('/sql:export');
    return attempt('export the rows', () => downloadToOutput(reply, output ? createWriteStream(output) : undefined));
  }

  const reply = await post('/sql');
  const content =
    format === 'table' ? toTable((await reply.json()) as SqlResult) : Buffer.from(await reply.arrayBuffer());

  if (isForFile) await saveFile(output, [Buffer.from(content)]);
  else if (output) await attempt(`write ${output}`, () => writeFile(output, content));
  else print(isForTerminal ? `${harmlessLines(String(content)).trimEnd()}\n` : content);
  if (reply.headers.get(TRUNCATED_HEADER) === 'true') {
    console.error(
      'crawlbook: The result was truncated at the row limit. Narrow the query, or write all rows with --output and .parquet, .arrow, .csv or .ndjson.',
    );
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
