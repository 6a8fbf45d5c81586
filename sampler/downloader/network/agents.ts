import { Agent, type RequestOptions } from 'node:http';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { SECOND } from '../../../core/clock.ts';
import type { Dial } from './dialer.ts';

const KEEPING = { keepAlive: true, timeout: 5 * SECOND, maxFreeSockets: 2 };

export interface SiteRequest extends RequestOptions {
  host: string;
  port: number;
  /** Node does not pass `signal` on to an agent. */
  dialSignal: AbortSignal;
}

export type Agents = Record<'plain' | 'secure', Agent>;

/** They connect through the dialer, and keep a connection for the next request to the same name and port. */
export function createAgents(dial: Dial, verifiesTls: boolean): Agents {
  async function connect({ host, port, dialSignal }: SiteRequest, isSecure: boolean): Promise<Duplex> {
    // The connection outlives its first request, whose signal may therefore end only the dialling.
    const dialling = new AbortController();
    const abort = () => dialling.abort();
    dialSignal.throwIfAborted();
    dialSignal.addEventListener('abort', abort);
    const socket = await dial(host, port, dialling.signal).finally(() =>
      dialSignal.removeEventListener('abort', abort),
    );
    const servername = isIP(host) ? undefined : host;
    return isSecure ? connectTls({ socket, host, servername, rejectUnauthorized: verifiesTls }) : socket;
  }

  const agent = (isSecure: boolean) =>
    Object.assign(new Agent(KEEPING), {
      createConnection(request: SiteRequest, done: (error: unknown, socket?: Duplex) => void) {
        connect(request, isSecure).then((socket) => done(null, socket), done);
      },
    });
  return { plain: agent(false), secure: agent(true) };
}
