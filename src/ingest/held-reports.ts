import { createHash } from 'node:crypto';
import { z } from 'zod';
import { notify } from '../catalog/notifications/notify.ts';
import type { HeldReport, Queue } from '../core/contracts/queues.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../core/page-token.ts';
import type { Queryable } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import type { HeldArrival } from './sort-reports.ts';

const HOLD = statement('postgres', 'ingest/hold-reports');

interface Alert {
  package_id: string | null;
  reason_code: string;
  run_id: string | null;
  count: number;
}

/** Keeps each once, however often it is delivered, and raises an alert for those new to the quality queue. */
export async function holdReports({ db, clock }: Pick<Stores, 'db' | 'clock'>, arrivals: HeldArrival[]): Promise<void> {
  if (arrivals.length === 0) return;
  const rows = arrivals.map(({ queue, fault, report, message, delivery }) => ({
    queue,
    run_id: report?.run_id,
    revision: report?.revision,
    package_id: report?.package_id,
    source_type: report?.source_type,
    source_id: report?.source_id,
    reason_code: fault.code,
    detail: fault.detail,
    message: `\\x${Buffer.from(message).toString('hex')}`,
    message_sha256: createHash('sha256').update(message).digest('hex'),
    ...delivery,
  }));
  await db.transaction(async (tx) => {
    const alerts = await tx.query<Alert>(HOLD, [JSON.stringify(rows)]);
    for (const { package_id, ...data } of alerts) {
      await notify(tx, { kind: 'quality_alert', package_id, at: clock.now(), data });
    }
  });
}

/** Newest first. */
export async function listHeldReports(db: Queryable, queue: Queue, request: PageRequest): Promise<Page<HeldReport>> {
  const rows = await db.query<HeldReport>(
    `SELECT held_number::text AS held_id, run_id, revision, package_id, source_type, source_id, reason_code, detail,
       origin, actor, batch_id, received_at
     FROM held_report
     WHERE queue = $1 AND ($2::bigint IS NULL OR held_number < $2)
     ORDER BY held_number DESC LIMIT $3`,
    [queue, readPageToken(request.page_token, z.int()), request.page_size + 1],
  );
  return toPage(rows, request.page_size, (row) => Number(row.held_id));
}
