import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { startServer } from '../support/server.ts';

const TICKS_PER_SECOND = 100;
const RESET_PEAK = '5';

export async function startCappedServer(caps) {
  const server = await startServer({
    NODE_OPTIONS: `--max-old-space-size=${caps.heapMb}`,
    CRAWLBOOK_WEBHOOKS: 'off',
    // So that a trial can sign in as if from several addresses.
    CRAWLBOOK_TRUSTED_PROXIES: '127.0.0.1',
  });
  const read = (name) => {
    try {
      return readFileSync(`/proc/${server.pid}/${name}`, 'utf8');
    } catch {
      return '';
    }
  };
  const megabytes = (field) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read('status'))?.[1] ?? 0) / 1024;
  const cpuSeconds = () => {
    const [user, system] = read('stat').split(') ').at(-1).split(' ').slice(11, 13);
    return (Number(user) + Number(system)) / TICKS_PER_SECOND;
  };

  /** Unlike `fetch`, this hears an answer that comes while the body, text or an iterable, is still going out. */
  async function send(method, path, body = '', headers = {}) {
    const outgoing = request(`${server.url}/api/v1${path}`, {
      method,
      agent: false,
      headers: {
        authorization: `Bearer ${server.token}`,
        'content-type': 'application/json',
        connection: 'keep-alive',
        ...headers,
      },
    });
    if (typeof body === 'string' || Buffer.isBuffer(body)) outgoing.end(body);
    else Readable.from(body).pipe(outgoing);
    const [reply] = await once(outgoing, 'response');
    outgoing.on('error', () => undefined);
    return { status: reply.statusCode, text: await text(reply).finally(() => outgoing.destroy()) };
  }

  /** Runs a trial. Afterwards the server must still read its log and fold. */
  async function measure(run) {
    writeFileSync(`/proc/${server.pid}/clear_refs`, RESET_PEAK);
    const [start, cpuAtStart] = [performance.now(), cpuSeconds()];
    const outcome = { peakMb: 0, seconds: 0, cpuSeconds: 0 };
    const look = () => {
      outcome.peakMb = Math.max(outcome.peakMb, megabytes('VmHWM'));
      outcome.seconds = (performance.now() - start) / 1000;
      outcome.cpuSeconds = cpuSeconds() - cpuAtStart || outcome.cpuSeconds;
      if (outcome.failure || (outcome.peakMb <= caps.residentMb && outcome.seconds <= caps.seconds)) return;
      outcome.failure = 'killed at the cap';
      process.kill(server.pid, 'SIGKILL');
    };
    const watch = setInterval(look, 50);
    try {
      outcome.answer = await run({ ...server, send });
      await server.sync();
      look();
    } catch (error) {
      outcome.failure ??= error.message;
    } finally {
      clearInterval(watch);
    }
    return outcome;
  }

  return { measure, residentMb: () => megabytes('VmRSS'), stop: server.stop };
}
