// Words the engine's complaints for the analyst.
import { AppError, messageOf } from '../../core/errors.ts';
import type { Fault } from '../../core/faults.ts';
import type { RestrictedLimits } from '../../infra/clickhouse/clickhouse.ts';

const MEBIBYTE = 1024 ** 2;

/** The engine's commonest complaints: by its type of error, the fault and where its sentence has the name at fault. */
const COMPLAINTS: [type: RegExp, code: string, name?: RegExp][] = [
  [/^SYNTAX_ERROR$/, 'SQL_ENDS_EARLY', /failed at position \d+ \((end of query)\)/],
  [/^SYNTAX_ERROR$/, 'SQL_WIDE_PUNCTUATION', /failed at position \d+ \(([，。；：（）＝＜＞＊、])/],
  [/^SYNTAX_ERROR$/, 'SQL_SYNTAX_NEAR', /failed at position \d+ \((.{1,40}?)\)[ :]/s],
  [/^SYNTAX_ERROR$/, 'SQL_SYNTAX'],
  [/^UNKNOWN_IDENTIFIER$/, 'SQL_UNKNOWN_COLUMN', /[Ii]dentifier [`'](.+?)[`']/],
  [/^UNKNOWN_(AGGREGATE_)?FUNCTION$/, 'SQL_UNKNOWN_FUNCTION', /with name [`'](.+?)[`']/],
  [/^UNKNOWN_TABLE$/, 'SQL_UNKNOWN_VIEW', /identifier [`'](.+?)[`']/],
  [/^AMBIGUOUS_(IDENTIFIER|COLUMN_NAME)$/, 'SQL_AMBIGUOUS'],
  [/^NOT_AN_AGGREGATE$/, 'SQL_NOT_GROUPED'],
  [/^ILLEGAL_AGGREGATION$/, 'SQL_MISPLACED_AGGREGATE'],
  [/^(NUMBER_OF_ARGUMENTS_DOESNT_MATCH|TOO_(FEW|MANY)_ARGUMENTS_FOR_FUNCTION)$/, 'SQL_ARGUMENT_COUNT'],
  [/^(ILLEGAL_TYPE_OF_|NO_COMMON_TYPE|TYPE_MISMATCH|CANNOT_CONVERT_TYPE|CANNOT_PARSE_)/, 'SQL_TYPES'],
  [/^ILLEGAL_DIVISION$/, 'SQL_DIVISION_BY_ZERO'],
];

function faultsOfComplaint(type: string, message: string): Fault[] | undefined {
  // The client takes the first capitals in brackets for the type, and in a syntax error they can be the query's.
  if (/^Syntax error.* position \d+$/.test(message)) return [{ code: 'SQL_SYNTAX_NEAR', values: { name: type } }];
  const [, code, pattern] =
    COMPLAINTS.find(([types, , name]) => types.test(type) && (name?.test(message) ?? true)) ?? [];
  const name = pattern?.exec(message)?.[1];
  return code ? [{ code, values: name ? { name } : undefined }] : undefined;
}

const overLimit = (code: string, limit: number, what: string) =>
  new AppError('invalid', 'SQL_LIMIT_EXCEEDED', `${what} Narrow it, or read a daily view.`, undefined, [
    { code, values: { limit } },
  ]);

export const resultTooLarge = (bytes: number): AppError =>
  overLimit('SQL_RESULT_LIMIT', bytes / MEBIBYTE, `The result is over ${bytes / MEBIBYTE} MB.`);

export function tooManyRows(rows: number, isClientsLimit: boolean): AppError {
  const why = isClientsLimit ? 'the max_result_rows that was asked for' : 'which only POST /api/v1/sql:export gives';
  return overLimit('SQL_ROW_LIMIT', rows, `The result has over ${rows} rows, ${why}.`);
}

export const silentTooLong = (seconds: number): AppError =>
  overLimit('SQL_SILENCE_LIMIT', seconds, `The export was stopped after ${seconds} s with nothing to send.`);

export const cancelled = (): AppError =>
  new AppError('unavailable', 'SQL_CANCELLED', 'The query was stopped: its client left, or the server is stopping.');

// `instanceof` cannot be used: the embedded engine throws another copy of the client's error class, or a plain error.
export function engineErrorType(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if ('type' in error && typeof error.type === 'string') return error.type;
  return /Code: \d+\..*\(([A-Z_]{6,})\)/s.exec(error.message)?.[1];
}

/** Whether `throwIf` threw this sentence. The rest of the message quotes the statement, which may have others. */
export const isThrown = (error: unknown, sentence: string): boolean =>
  engineErrorType(error) === 'FUNCTION_THROW_IF_VALUE_IS_NON_ZERO' && messageOf(error).includes(`${sentence}: `);

/** The engine's error as one for the analyst. Any other error stays as it is. */
export function explained(
  error: unknown,
  { seconds, memoryBytes, resultBytes, spilledBytes }: RestrictedLimits & { spilledBytes?: number },
): unknown {
  if (error instanceof AppError) return error;
  const type = engineErrorType(error);
  switch (type) {
    case undefined:
      return error;
    case 'TIMEOUT_EXCEEDED':
    case 'TOO_SLOW':
      return overLimit('SQL_TIME_LIMIT', seconds, `The query was stopped at the time limit of ${seconds} s.`);
    case 'QUERY_WAS_CANCELLED':
      return cancelled();
    case 'MEMORY_LIMIT_EXCEEDED': {
      const megabytes = memoryBytes / MEBIBYTE;
      return overLimit('SQL_MEMORY_LIMIT', megabytes, `The query was stopped at ${megabytes} MB of memory.`);
    }
    case 'TOO_MANY_ROWS_OR_BYTES': {
      // Only an export spills, and its result has no limit.
      if (!spilledBytes) return resultTooLarge(resultBytes);
      const gigabytes = spilledBytes / 1024 ** 3;
      return overLimit('SQL_DISK_LIMIT', gigabytes, `The query was stopped at ${gigabytes} GB of disk for sorting.`);
    }
    default: {
      const message = messageOf(error)
        .replace(/[\s:]*In scope SELECT formatQuery.*$/s, '')
        .trim();
      const complaint = new AppError('invalid', 'SQL_ERROR', message, undefined, faultsOfComplaint(type, message));
      return Object.assign(complaint, { cause: error });
    }
  }
}
