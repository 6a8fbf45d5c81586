import { setTimeout as sleep } from 'node:timers/promises';

/** Sends reports until they are accepted. Gives how often it was told to come back. */
export async function deliver(server, body) {
  for (let refusals = 0; ; refusals++) {
    const reply = await server.call('POST', '/worker/reports', body);
    if (reply.status === 202) return refusals;
    if (reply.status !== 429) throw new Error(`A request was refused: ${reply.status} ${reply.bytes}`);
    await sleep(1000 * Number(reply.headers.get('retry-after')));
  }
}
