import { probeRoutes } from '../http/probes.ts';
import type { Api, ApiContext } from './context.ts';

export function healthRoutes(app: Api, { db, log, clickhouse, logger }: ApiContext): void {
  probeRoutes(app, logger, 'Check that Postgres, the log and ClickHouse answer', {
    postgres: () => db.query('SELECT 1'),
    log: () => log.ping(),
    clickhouse: () => clickhouse.query('SELECT 1'),
  });
}
