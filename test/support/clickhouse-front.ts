import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

// A ClickHouse server's defaults for http_max_uri_size and http_max_field_value_size.
const MAX_URI_BYTES = 1024 * 1024;
const MAX_FIELD_BYTES = 128 * 1024;
const NOT_A_SETTING = /^(query|query_id|database|default_format|param_.*|wait_end_of_query|.*http_.*)$/;

const quoted = (value) => `'${value.replace(/[\\']/g, '\\$&')}'`;
const assignments = (pairs) => pairs.map(([name, value]) => `${name} = ${quoted(value)}`).join(', ');

/** ClickHouse's HTTP interface over the embedded engine, for where no server can be had. One to a process. */
export async function startClickHouseFront(folder, { port = 0 } = {}) {
  const { Session, drainPending } = await import('chdb');
  const sessions = [];
  // Settings stick to a connection, so each is reused only for the database and settings that it was opened with.
  const idle = new Map();

  async function openSession(database, settings) {
    const session = new Session(folder);
    sessions.push(session);
    await session.queryAsync(`USE \`${database}\``);
    if (settings.length > 0) await session.queryAsync(`SET ${assignments(settings)}`);
    return session;
  }

  async function execute(search, body) {
    const fields = [...search];
    if (fields.some(([, value]) => Buffer.byteLength(value) > MAX_FIELD_BYTES)) {
      throw new Error('Code: 1000. DB::Exception: HTML Form Exception: Field value too long. (POCO_EXCEPTION)');
    }
    const database = search.get('database') ?? 'default';
    const settings = fields.filter(([name]) => !NOT_A_SETTING.test(name));
    const parameters = fields.filter(([name]) => name.startsWith('param_'));
    const kind = JSON.stringify([database, settings]);
    if (!idle.has(kind)) idle.set(kind, []);
    const session = idle.get(kind).pop() ?? (await openSession(database, settings));
    try {
      // The engine parses the values as the client wrote them, as a server would.
      for (const parameter of parameters) await session.queryAsync(`SET ${assignments([parameter])}`);
      const sql = [search.get('query'), body].filter(Boolean).join('\n');
      return (await session.queryAsync(sql, { format: search.get('default_format') ?? 'TabSeparated' })).bytes();
    } catch (error) {
      // Takes away what the failed query had already printed, which a server would not keep.
      await session.queryAsync('SELECT 1');
      throw error;
    } finally {
      idle.get(kind).push(session);
    }
  }

  const server = createServer({ maxHeaderSize: MAX_URI_BYTES, keepAliveTimeout: 0 }, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    try {
      response.end(pathname === '/ping' ? 'Ok.\n' : await execute(searchParams, await text(request)));
    } catch (error) {
      const code = /Code: (\d+)/.exec(error.message)?.[1] ?? '0';
      response.writeHead(500, { 'X-ClickHouse-Exception-Code': code }).end(error.message);
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async stop() {
      server.close();
      server.closeAllConnections();
      await drainPending();
      for (const session of sessions) session.close();
    },
  };
}
