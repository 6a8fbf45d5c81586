import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Api } from '../http/api.ts';
import { attempt } from './startup-error.ts';

interface Address {
  host: string;
  port: number;
}

/** `settings` names the variables that choose the address. */
export function listenerAt({ host, port }: Address, settings = 'HOST, PORT') {
  const what = `listen on ${host}, port ${port} (${settings})`;
  return {
    /** For before the slow part of a start. It lets go again, so that the port stays closed until there is a service. */
    check: () =>
      attempt(what, async () => {
        const server = createServer((socket) => socket.destroy());
        await once(server.listen({ host, port }), 'listening');
        await once(server.close(), 'close');
      }),
    /** Gives the URL. */
    listen: (app: Pick<Api, 'listen'>) => attempt(what, () => app.listen({ host, port })),
  };
}
