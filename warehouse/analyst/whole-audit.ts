// A part of the audit log would pass for all of it, so a query of its view waits until the warehouse has every record.
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';
import { onlyRow } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { refreshAuditMirror } from '../write/mirror.ts';
import { cancelled } from './engine-errors.ts';

const TRY_EVERY_MS = 250;
const QUEUED = sql`FROM mirror_queue WHERE mirror = 'audit'`;

/** Copying takes as long as it must. An unfinished long change, which holds records back, is given `seconds`. */
export async function requireWholeAudit(
  context: Pick<Stores, 'db' | 'clickhouse' | 'clock'>,
  isAbandoned: () => boolean,
  seconds: number,
): Promise<void> {
  const { db } = context;
  const tooLate = AbortSignal.timeout(Math.ceil(seconds * SECOND));
  const { last } = onlyRow(await db.query<{ last: number | null }>(sql`SELECT max(position) AS last ${QUEUED}`));
  for (;;) {
    await refreshAuditMirror(context);
    if ((await db.query(sql`SELECT ${QUEUED} AND position <= ${last} LIMIT 1`)).length === 0) return;
    if (isAbandoned()) throw cancelled();
    if (tooLate.aborted)
      throw new AppError('rate_limited', 'SQL_BUSY', 'The audit log waits for a large change to end. Try again soon.');
    await sleep(TRY_EVERY_MS);
  }
}
