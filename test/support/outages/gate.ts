import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A proxy in front of ClickHouse that can keep one statement back, as a slow network or a busy server would. */
export async function startGate(clickhouseUrl) {
  const { origin, pathname } = new URL(clickhouseUrl);
  let trap;

  const server = createServer({ maxHeaderSize: 1024 ** 2, keepAliveTimeout: 0 }, async (request, response) => {
    try {
      const body = await buffer(request);
      const url = new URL(request.url, origin);
      const sql = url.searchParams.get('query') ?? body.toString();
      const { authorization, 'content-type': type = 'text/plain' } = request.headers;
      async function pass() {
        const answer = await fetch(url, {
          method: request.method,
          headers: { authorization, 'content-type': type },
          body: body.length > 0 ? body : null,
        });
        response.writeHead(answer.status).end(Buffer.from(await answer.arrayBuffer()));
      }
      if (trap?.patterns[0].test(sql)) trap.patterns.shift();
      if (trap?.patterns.length !== 0) return await pass();
      trap.spring(pass);
      trap = undefined;
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}${pathname}`,
    /**
     * Waits for statements that match the patterns in turn, and keeps the last one back.
     * Gives the function that has it run, even if its sender is dead by then.
     */
    hold: (...patterns) => new Promise((spring) => (trap = { patterns, spring })),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
