// The engine's complaints speak of the warehouse as it is. An analyst is told only of what a statement can name.
import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { readEngine, type Reader } from './guard.ts';
import { readViews } from './schema.ts';
import { inWrittenNames } from './stand-ins.ts';
import { SYSTEM_TABLES } from './system-tables.ts';

const ENGINES_HINT = /\.? Maybe you meant:? (?:\[(.*?)\]|.*?\?)/s;
/** The step that failed, which quotes the view's definition and can name the files of its tables. */
const FAILED_STEP = /:? \(?while (?:executing|reading) .*$/is;

const CLOSEST = `
  SELECT name FROM (SELECT arrayJoin({names: Array(String)}) AS name, lower({typed: String}) AS typed)
  WHERE editDistanceUTF8(name, typed) <= 1 + length(name) / 4 OR (length(typed) > 2 AND position(name, typed) > 0)
  ORDER BY editDistanceUTF8(name, typed), name
  LIMIT 1`;

async function closestView(clickhouse: ClickHouse, { role }: Reader, typed: string): Promise<string | undefined> {
  const names = typed.includes('.') ? SYSTEM_TABLES : (await readViews(clickhouse, role)).map(({ name }) => name);
  const [closest] = await clickhouse.query<{ name: string }>(CLOSEST, { names, typed });
  return closest?.name;
}

/** Takes the result of `explained`. A misspelt name gets a suggestion only if the reader may use that. */
export async function publicError(clickhouse: ClickHouse, reader: Reader, error: unknown): Promise<unknown> {
  if (!(error instanceof AppError) || !['SQL_ERROR', 'SQL_REFUSED'].includes(error.code)) return error;
  const [fault] = error.faults ?? [];
  const isOfView = fault?.code === 'SQL_UNKNOWN_VIEW';
  if (error.code === 'SQL_REFUSED' && !isOfView) return error;
  // A syntax error quotes only what was typed.
  if (error.message.startsWith('Syntax error')) return error;
  try {
    const { database, offLimits } = await readEngine(clickhouse);
    const inPublic = (text: string) => inWrittenNames(text, database);
    const hinted = [...(ENGINES_HINT.exec(error.message)?.[1] ?? '').matchAll(/'(.+?)'/g)].map(([, name = '']) => name);
    const suggestion = isOfView
      ? await closestView(clickhouse, reader, String(fault.values?.name ?? ''))
      : hinted.map(inPublic).find((name) => !/(^|\.)_/.test(name) && !offLimits('function', name));
    const message = inPublic(error.message.replace(ENGINES_HINT, '').replace(FAILED_STEP, '')).replace(/[.\s]*$/, '.');
    const faults = error.faults?.map(({ code, values }) => ({
      code,
      values: values && { ...values, name: inPublic(String(values.name)) },
    }));
    const reworded = suggestion
      ? new AppError(error.kind, error.code, `${message} Did you mean ${suggestion}?`, undefined, [
          ...(faults ?? []),
          { code: 'SQL_SUGGESTION', values: { name: suggestion } },
        ])
      : new AppError(error.kind, error.code, message, undefined, faults);
    // The SQL port takes the engine's number from the cause.
    return Object.assign(reworded, { cause: error.cause });
  } catch (outage) {
    return outage;
  }
}
