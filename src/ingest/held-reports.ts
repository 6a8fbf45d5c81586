import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { HeldReport, Queue } from '../core/contracts/queues.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../core/page-token.ts';
import type { Queryable } from '../storage/database.ts';
import type { HeldArrival } from './sort-reports.ts';

const COLUMNS = `queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, message,
  message_sha256, origin, actor, reason, batch_id, received_at`;

export async function holdReports(db: Queryable, arrivals: HeldArrival[]): Promise<void> {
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
  await db.query(
    `INSERT INTO held_report (${COLUMNS})
     SELECT ${COLUMNS} FROM json_populate_recordset(NULL::held_report, $1::text::json)
     ON CONFLICT DO NOTHING`,
    [JSON.stringify(rows)],
  );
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
