import type { Logger } from 'pino';
import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import { boundedCheck } from '../outage.ts';
import type { Api } from './server.ts';

export const CHECK_TIMEOUT_MS = 3 * SECOND;

const healthy = z.object({ status: z.literal('ok') });

export function probeRoutes(
  app: Api,
  logger: Logger,
  summary: string,
  pings: Record<string, () => Promise<unknown>>,
): void {
  const checks = Object.entries(pings).map(([store, ping]) => ({ store, ping: boundedCheck(ping, CHECK_TIMEOUT_MS) }));

  async function storesThatAreDown(): Promise<string[]> {
    const results = checks.map(({ store, ping }) =>
      ping().then(
        () => [],
        (err: unknown) => {
          logger.warn({ err, store }, 'A readiness check failed');
          return [store];
        },
      ),
    );
    return (await Promise.all(results)).flat();
  }

  app.get(
    '/healthz',
    {
      config: { access: 'public' },
      schema: { tags: ['System'], summary: 'Check that the process is alive', response: { 200: healthy } },
    },
    async () => ({ status: 'ok' as const }),
  );

  app.get(
    '/readyz',
    {
      config: { access: 'public' },
      schema: {
        tags: ['System'],
        summary,
        description: 'If not, the answer is 503 and `error.details.down` names them.',
        response: { 200: healthy },
      },
    },
    async () => {
      const down = await storesThatAreDown();
      if (down.length > 0) throw new AppError('unavailable', 'NOT_READY', `Not ready: ${down.join(', ')}.`, { down });
      return { status: 'ok' as const };
    },
  );
}
