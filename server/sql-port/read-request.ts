import type { FastifyRequest } from 'fastify';
import { sqlRequestSchema, type SqlParameters } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { placeholdersOf } from '../../core/sql-parameters.ts';
import { isSpelledCollection } from '../../core/sql-values.ts';
import { bearerTokenOf } from '../../infra/http/credentials.ts';
import { unescaped } from './clauses.ts';
import { unpackedBodyOf } from './compression.ts';
import { Refusal } from './errors.ts';
import { urlFieldsOf } from './url-fields.ts';

const invalid = (message: string) => new AppError('invalid', 'INVALID_REQUEST', message);

export function headerOf({ headers }: FastifyRequest, name: string): string | undefined {
  const value = headers[name];
  // Node reads a header as Latin-1.
  return typeof value === 'string' && value !== '' ? Buffer.from(value, 'latin1').toString() : undefined;
}

/** Empty if there is none, so that a browser's cookie, which comes to every port of a host, never counts. */
export function passwordOf(request: FastifyRequest): string {
  const basic = /^Basic +(.+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  return (
    headerOf(request, 'x-clickhouse-key') ||
    /:(.*)/s.exec(Buffer.from(basic, 'base64').toString())?.[1] ||
    bearerTokenOf(request) ||
    urlFieldsOf(request).get('password') ||
    ''
  );
}

/** The statement, which may begin in the URL and go on in the body, and the fields of the URL and of a form. */
export async function readRequest(request: FastifyRequest): Promise<{ sql: string; fields: Map<string, string> }> {
  const inUrl = urlFieldsOf(request);
  const body = unpackedBodyOf(request);
  const type = request.headers['content-type'] ?? '';
  const form = /^multipart\/form-data/i.test(type) ? await readForm(body, type) : undefined;
  const sql = [inUrl.get('query'), form ? form.get('query') : body.toString()].filter(Boolean).join('\n');
  // Without its rows, which may be long or binary, an INSERT gets as far as the guard and is refused as a write.
  const insert = /^\s*INSERT\b.*?(?=\b(FORMAT|VALUES)\b)/is.exec(sql)?.[0];
  return { sql: insert ?? sql, fields: new Map([...inUrl, ...(form ?? [])]) };
}

async function readForm(body: Buffer, type: string): Promise<Map<string, string>> {
  const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } }).formData().catch(() => {
    throw invalid('The body is not the form that its Content-Type announces.');
  });
  return new Map(
    [...form].map(([name, value]) => {
      if (typeof value !== 'string') throw invalid('External data cannot be sent. Pass an array as a parameter.');
      return [name, value];
    }),
  );
}

/** A value comes as in TabSeparated: a collection as SQL spells it, and anything else with backslashes. */
export function parametersOf(query: string, fields: Map<string, string>): SqlParameters | undefined {
  const values = placeholdersOf(query).flatMap(({ name, type }): [string, string | null][] => {
    const text = fields.get(`param_${name}`);
    if (text === undefined) return [];
    if (isSpelledCollection(type, text)) return [[name, text]];
    return [[name, text === '\\N' ? null : unescaped(text)]];
  });
  return values.length > 0 ? Object.fromEntries(values) : undefined;
}

/** Holds a statement and its values to the sizes that POST /sql takes. */
export function checked(request: { query: string; parameters?: SqlParameters | undefined }) {
  const { data, error } = sqlRequestSchema.pick({ query: true, parameters: true }).safeParse(request);
  if (!error) return data;
  const words = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
  const isTooLong = error.issues.some(({ path, code }) => path[0] === 'query' && code === 'too_big');
  throw isTooLong ? new Refusal('QUERY_IS_TOO_LARGE', words) : invalid(words);
}
