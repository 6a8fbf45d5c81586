import type { Logger } from 'pino';
import type { Clock } from '../core/clock.ts';
import type { Database } from '../infra/postgres/database.ts';

export interface SamplerContext {
  db: Database;
  clock: Clock;
  logger: Logger;
  /** The same after a restart, so that an instance takes back its leases without waiting for them to end. */
  instanceId: string;
  callbackUrl: string | undefined;
}
