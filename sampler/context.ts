import type { Logger } from 'pino';
import type { Clock } from '../core/clock.ts';
import type { Database } from '../infra/postgres/database.ts';
import type { Meters } from './meters.ts';

export interface SamplerContext {
  db: Database;
  clock: Clock;
  logger: Logger;
  meters: Meters;
  /** The same after a restart, so that an instance takes back its leases without waiting for them to end. */
  instanceId: string;
  callbackUrl: string | undefined;
}
