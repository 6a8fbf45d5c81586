import { toBusinessTime } from '../../core/business-day.ts';
import { MAX_SQL_ROWS, type SqlResult } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { RESTRICTED_LIMITS, type ClickHouse } from '../../storage/clickhouse.ts';
import { guardSelect } from './guard.ts';

interface CompactResult {
  meta: SqlResult['columns'];
  data: unknown[][];
}

const MEBIBYTE = 1024 ** 2;
const LIMIT_MESSAGES: Record<string, string> = {
  TIMEOUT_EXCEEDED: `The query was stopped after ${RESTRICTED_LIMITS.seconds} seconds.`,
  MEMORY_LIMIT_EXCEEDED: `The query was stopped at ${RESTRICTED_LIMITS.memoryBytes / MEBIBYTE} MB of memory.`,
  TOO_MANY_ROWS_OR_BYTES: `The result is over ${RESTRICTED_LIMITS.resultBytes / MEBIBYTE} MB.`,
};

export async function runAnalystQuery(clickhouse: ClickHouse, sql: string): Promise<SqlResult> {
  try {
    const select = await guardSelect(clickhouse, sql);
    const bytes = await clickhouse.queryRestricted(
      `SELECT * FROM (${select}) LIMIT ${MAX_SQL_ROWS + 1}`,
      'JSONCompact',
    );
    const { meta: columns, data } = JSON.parse(bytes.toString()) as CompactResult;
    const isTime = columns.map(({ type }) => /^(Nullable\()?DateTime/.test(type));
    const rows = data
      .slice(0, MAX_SQL_ROWS)
      .map((row) =>
        row.map((value, column) => (isTime[column] && value ? toBusinessTime(new Date(String(value))) : value)),
      );
    return { columns, rows, truncated: data.length > MAX_SQL_ROWS };
  } catch (error) {
    throw explained(error);
  }
}

// Told by shape: the embedded engine throws another copy of the client's error class.
function explained(error: unknown): unknown {
  if (!(error instanceof Error) || !('type' in error) || typeof error.type !== 'string') return error;
  const limit = LIMIT_MESSAGES[error.type];
  if (limit) return new AppError('invalid', 'SQL_LIMIT_EXCEEDED', `${limit} Narrow it, or read a daily view.`);
  return new AppError(
    'invalid',
    'SQL_ERROR',
    error.message.replace(/[\s:]*In scope SELECT formatQuery.*$/s, '').trim(),
  );
}
