import type { FastifyReply } from 'fastify';
import type { Api } from './context.ts';

/** Gives, for a reply, the test of whether nobody waits for it any more: its client has left, or the server is stopping. */
export function watchAbandonment(api: Api): (reply: FastifyReply) => () => boolean {
  let isClosing = false;
  api.addHook('preClose', async () => void (isClosing = true));
  return (reply) => () => isClosing || reply.raw.destroyed;
}
