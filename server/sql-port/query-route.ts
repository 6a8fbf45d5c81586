import { randomUUID } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { BUSINESS_TIME_ZONE } from '../../core/calendar.ts';
import { hashSecret } from '../../infra/http/credentials.ts';
import { beginAudit } from '../../warehouse/analyst/audit-query.ts';
import { printAnalystQuery } from '../../warehouse/analyst/print-query.ts';
import { ANALYST_DATABASE } from '../../warehouse/analyst/schema.ts';
import { waitForTurn } from '../../warehouse/analyst/waiting-line.ts';
import { watchAbandonment } from '../api/abandonment.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { withoutClauses } from './clauses.ts';
import { packed } from './compression.ts';
import { Refusal } from './errors.ts';
import { formatNamed } from './formats.ts';
import { checked, headerOf, parametersOf, passwordOf, readRequest } from './read-request.ts';
import { printingOf } from './settings.ts';

/** Drivers ask for `default` when their user names none. */
const DATABASES = [ANALYST_DATABASE, 'default'];
/** How clickhouse-jdbc cancels a statement. */
const KILL = /^\s*KILL\s+QUERY\s+WHERE\s+query_id\s*=\s*'([^']*)'(\s+A?SYNC)?\s*$/i;
/** There are no sessions, so SET is refused, except where it asks for what already holds. DBeaver and Metabase send these. */
const IDLE_SET = /^SET\s+(readonly\s*=\s*[12]|ROLE\s+(NONE|DEFAULT))$/i;
const WAIT_SECONDS = 30;
/** Of a statement that is refused unread, the audit log keeps this much. */
const AUDITED_CHARACTERS = 10_000;

interface Running {
  /** Of the token, so that nobody stops another's query. */
  owner: string;
  queryId: string;
  isKilled: boolean;
}

function queryIdOf(request: FastifyRequest, fields: Map<string, string>): string {
  const id = fields.get('query_id') || headerOf(request, 'x-clickhouse-query-id') || randomUUID();
  if (/^[ -~]{1,256}$/.test(id)) return id;
  throw new Refusal('BAD_ARGUMENTS', 'A query_id has up to 256 printable ASCII characters.');
}

function requireKnownDatabase(name: string | undefined): void {
  if (!name || DATABASES.includes(name)) return;
  throw new Refusal('UNKNOWN_DATABASE', `Database ${name} does not exist. Use ${ANALYST_DATABASE}.`);
}

export function queryRoute(app: Api, context: ApiContext): void {
  const running = new Set<Running>();
  const abandonmentOf = watchAbandonment(app);

  async function answer(request: FastifyRequest, reply: FastifyReply): Promise<Buffer> {
    const { sql, fields } = await readRequest(request);
    const run = { owner: hashSecret(passwordOf(request)), queryId: queryIdOf(request, fields), isKilled: false };
    reply.header('X-ClickHouse-Query-Id', run.queryId);
    let clauses, statement;
    try {
      // Its length is checked first, since reading a long text is slow.
      clauses = withoutClauses(checked({ query: sql }).query);
      statement = checked({ query: clauses.query, parameters: parametersOf(clauses.query, fields) });
    } catch (error) {
      await beginAudit(context, request.actor, { query: sql.slice(0, AUDITED_CHARACTERS) }).failed(error);
      throw error;
    }

    const killed = KILL.exec(statement.query)?.[1];
    if (killed !== undefined || IDLE_SET.test(statement.query)) {
      for (const other of running) other.isKilled ||= other.owner === run.owner && other.queryId === killed;
      await beginAudit(context, request.actor, statement).succeeded({});
      return Buffer.alloc(0);
    }

    const hasLeft = abandonmentOf(reply);
    const isAbandoned = () => run.isKilled || hasLeft();
    let format, printing;
    let endTurn: (() => void) | undefined;
    function end(): void {
      running.delete(run);
      endTurn?.();
    }
    running.add(run);
    try {
      requireKnownDatabase(fields.get('database') || headerOf(request, 'x-clickhouse-database'));
      const named = clauses.format || headerOf(request, 'x-clickhouse-format') || fields.get('default_format');
      format = formatNamed(named || 'TabSeparated');
      printing = printingOf(fields, clauses.settings);
      endTurn = await waitForTurn(context.clickhouse, isAbandoned, WAIT_SECONDS);
    } catch (error) {
      end();
      await beginAudit(context, request.actor, { ...statement, query: sql }).failed(error);
      throw error;
    }

    const asked = { ...statement, format: format.name };
    const { bytes, summary } = await printAnalystQuery(context, request.actor, asked, isAbandoned, printing).finally(
      end,
    );
    reply.type(format.mediaType).headers({
      'X-ClickHouse-Format': format.name,
      'X-ClickHouse-Timezone': printing.settings?.session_timezone ?? BUSINESS_TIME_ZONE,
      'X-ClickHouse-Summary': JSON.stringify({ ...summary, result_bytes: String(bytes.length) }),
    });
    return bytes;
  }

  app.route({
    method: ['GET', 'POST'],
    url: '/',
    config: { access: 'sql' },
    handler: async (request, reply) => packed(reply, await answer(request, reply)),
  });
}
