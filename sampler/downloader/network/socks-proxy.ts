import { once, setMaxListeners } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { isOwnFailure } from '../failures.ts';
import type { Dial } from './dialer.ts';

// RFC 1928, as far as Chromium speaks it: it always asks to CONNECT, and sends even an address as a name.
const VERSION = 5;
const CONNECT = 1;
const BY_NAME = 3;
const NO_AUTHENTICATION = Buffer.from([VERSION, 0]);
const reply = (code: number) => Buffer.from([VERSION, code, 0, 1, 0, 0, 0, 0, 0, 0]);
const CONNECTED = reply(0);
const FAILED = reply(1);

const MAX_CONNECTIONS = 256;

export interface Proxy {
  url: string;
  /** Starts the count of bytes again, and forgets its failures. */
  renew(): void;
  /** Ends its connections and refuses new ones, as it does by itself once it has passed on too much. */
  cut(): void;
  /** Whether a page may lack something that the site would have sent: it was cut, or the downloader itself failed. */
  hasWithheld(): boolean;
  close(): void;
}

/** Puts a dialer where Chromium can use it: a SOCKS5 proxy on a free loopback port. */
export async function openProxy(dial: Dial, maxBytes: number): Promise<Proxy> {
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const clients = new Set<Socket>();
  let bytes = 0;
  let hasFailed = false;

  function cut(): void {
    ending.abort();
    for (const client of clients) client.destroy();
  }

  async function serve(client: Socket): Promise<void> {
    const { host, port } = await readRequest(client);
    const site = await dial(host, port, ending.signal).catch((error: unknown) => {
      hasFailed ||= isOwnFailure(error);
    });
    if (!site) return void client.end(FAILED).resume();
    if (client.destroyed) return void site.destroy();
    client.write(CONNECTED);
    client.on('close', () => site.destroy());
    site.on('error', () => client.destroy());
    site.on('data', (chunk) => (bytes += chunk.length) > maxBytes && ending.abort());
    client.pipe(site).pipe(client);
  }

  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    client.on('close', () => clients.delete(client)).on('error', () => client.destroy());
    serve(client).catch(() => client.destroy());
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // A connection that was not accepted fails in Chromium as if the site had refused it.
  for (const event of ['error', 'drop']) server.on(event, () => (hasFailed = true));

  return {
    url: `socks5://127.0.0.1:${(server.address() as AddressInfo).port}`,
    renew() {
      bytes = 0;
      hasFailed = false;
    },
    cut,
    hasWithheld: () => hasFailed || ending.signal.aborted,
    close() {
      server.close();
      cut();
    },
  };
}

async function readRequest(client: Socket): Promise<{ host: string; port: number }> {
  const [version, methodCount = 0] = await read(client, 2);
  if (version !== VERSION || methodCount === 0) throw new Error('Not SOCKS5');
  await read(client, methodCount);
  client.write(NO_AUTHENTICATION);

  const [, command, , addressType, length = 0] = await read(client, 5);
  if (command !== CONNECT || addressType !== BY_NAME) throw new Error('Not a CONNECT by name');
  const target = await read(client, length + 2);
  return { host: target.toString('latin1', 0, length), port: target.readUInt16BE(length) };
}

function read(socket: Socket, length: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error('The connection closed'));
    const take = () => {
      const bytes = socket.read(length) as Buffer | null;
      if (!bytes) return;
      socket.off('readable', take).off('close', fail);
      if (bytes.length < length) fail();
      else resolve(bytes);
    };
    socket.on('readable', take).on('close', fail);
    take();
  });
}
