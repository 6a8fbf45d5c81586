import type { Logger } from 'pino';
import type { Clock } from '../core/clock.ts';
import type { ClickHouse } from './clickhouse/clickhouse.ts';
import type { Disk } from './disk.ts';
import type { Log } from './log/log.ts';
import type { Database } from './postgres/database.ts';

/** What the product's functions work with. Each takes the part that it needs. */
export interface Stores {
  db: Database;
  log: Log;
  clickhouse: ClickHouse;
  /** Only where a store is embedded. */
  disk?: Disk;
  clock: Clock;
  logger: Logger;
}
