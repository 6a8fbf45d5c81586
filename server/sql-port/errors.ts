// Drivers show an error only in ClickHouse's own shape, and tell errors apart by its numbers.
import { AppError } from '../../core/errors.ts';
import type { SendFailure } from '../../infra/http/errors.ts';
import { engineErrorType } from '../../warehouse/analyst/engine-errors.ts';
import { bodyTooLarge, packed, wantsFrames } from './compression.ts';

const NUMBERS = {
  BAD_ARGUMENTS: 36,
  UNKNOWN_TABLE: 60,
  SYNTAX_ERROR: 62,
  UNKNOWN_FORMAT: 73,
  UNKNOWN_DATABASE: 81,
  TIMEOUT_EXCEEDED: 159,
  READONLY: 164,
  TOO_MANY_SIMULTANEOUS_QUERIES: 202,
  NETWORK_ERROR: 210,
  QUERY_IS_TOO_LARGE: 229,
  MEMORY_LIMIT_EXCEEDED: 241,
  QUERY_WAS_CANCELLED: 394,
  TOO_MANY_ROWS_OR_BYTES: 396,
  UNKNOWN_QUERY_PARAMETER: 456,
  BAD_QUERY_PARAMETER: 457,
  ACCESS_DENIED: 497,
  AUTHENTICATION_FAILED: 516,
  UNKNOWN_EXCEPTION: 1002,
};
type ExceptionName = keyof typeof NUMBERS;

/** By the code of our fault, or else of our error. */
const NAMES: Record<string, ExceptionName> = {
  FORBIDDEN: 'ACCESS_DENIED',
  CROSS_ORIGIN: 'ACCESS_DENIED',
  TOO_LARGE: 'QUERY_IS_TOO_LARGE',
  SQL_REFUSED: 'ACCESS_DENIED',
  SQL_WRITES: 'READONLY',
  SQL_NOT_A_SELECT: 'READONLY',
  SQL_SETTINGS: 'READONLY',
  SQL_UNKNOWN_VIEW: 'UNKNOWN_TABLE',
  SQL_BUSY: 'TOO_MANY_SIMULTANEOUS_QUERIES',
  SQL_CANCELLED: 'QUERY_WAS_CANCELLED',
  SQL_TIME_LIMIT: 'TIMEOUT_EXCEEDED',
  SQL_MEMORY_LIMIT: 'MEMORY_LIMIT_EXCEEDED',
  SQL_LIMIT_EXCEEDED: 'TOO_MANY_ROWS_OR_BYTES',
  SQL_PARAMETER_MISSING: 'UNKNOWN_QUERY_PARAMETER',
  SQL_PARAMETER_MISTYPED: 'BAD_QUERY_PARAMETER',
};

const CODE_HEADER = 'X-ClickHouse-Exception-Code';
const NOT_A_TOKEN = 'Authentication failed: the password must be a valid crawlbook token. Any user name will do.';

/** Fastify would name another limit, and repeat a URL that may hold the password. */
const REWORDED: Record<string, string> = {
  FST_ERR_CTP_BODY_TOO_LARGE: bodyTooLarge().message,
  FST_ERR_BAD_URL: 'The URL is not valid.',
};

/** Something that ClickHouse's protocol can ask for and the port does not give. */
export class Refusal extends AppError {
  constructor(
    readonly exception: ExceptionName,
    message: string,
  ) {
    super('invalid', 'SQL_REFUSED', message);
  }
}

/** The number and name that the engine itself gave. */
function complaintIn(cause: unknown): { number: number; name: string } | undefined {
  const name = engineErrorType(cause);
  if (!name || !(cause instanceof Error)) return undefined;
  const number = Number(/Code: (\d+)\./.exec(cause.message)?.[1] ?? ('code' in cause && cause.code));
  // The name of a syntax error can be misread from the query's own text.
  return number ? { number, name: number === NUMBERS.SYNTAX_ERROR ? 'SYNTAX_ERROR' : name } : undefined;
}

const exceptionText = (number: number, message: string, name: string) =>
  `Code: ${number}. DB::Exception: ${message.replace(/\.?$/, '.')} (${name})\n`;

export const sendException: SendFailure = (reply, { status, code, message, faults }, error) => {
  const words = ('code' in error && REWORDED[String(error.code)]) || message;
  const byStatus = status < 500 ? 'BAD_ARGUMENTS' : status === 503 ? 'NETWORK_ERROR' : 'UNKNOWN_EXCEPTION';
  const ours = error instanceof Refusal ? error.exception : (NAMES[faults?.[0]?.code ?? ''] ?? NAMES[code] ?? byStatus);
  const { number, name } = (code === 'SQL_ERROR' && complaintIn(error.cause)) || { number: NUMBERS[ours], name: ours };
  reply.type('text/plain; charset=UTF-8').removeHeader('www-authenticate');

  // As ClickHouse does, it answers a refused caller unpacked, and with 403.
  if (status === 401) {
    const text = exceptionText(NUMBERS.AUTHENTICATION_FAILED, NOT_A_TOKEN, 'AUTHENTICATION_FAILED');
    return reply.status(403).header(CODE_HEADER, NUMBERS.AUTHENTICATION_FAILED).send(text);
  }
  const text = exceptionText(number, words, name);
  reply.header(CODE_HEADER, number);
  if (status === 403) return reply.status(status).send(text);
  // clickhouse-jdbc unpacks an error only under these statuses, and clickhouse-go under any.
  reply.status(wantsFrames(reply.request) && status !== 400 ? 500 : status);
  packed(reply, Buffer.from(text)).then(
    (body) => reply.send(body),
    () => reply.raw.destroy(),
  );
  return reply;
};
