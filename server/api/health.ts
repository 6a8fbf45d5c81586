import { probeRoutes } from '../../infra/http/probes.ts';
import type { Api, ApiContext } from './context.ts';

export const pingsOf = ({ db, log, clickhouse, disk }: ApiContext) => ({
  postgres: () => db.ping(),
  log: () => log.ping(),
  clickhouse: () => clickhouse.query('SELECT 1'),
  ...(disk && { disk: () => disk.requireRoom() }),
});

export function healthRoutes(app: Api, context: ApiContext): void {
  probeRoutes(app, context.logger, 'Check that Postgres, the log and ClickHouse answer', pingsOf(context));
}
