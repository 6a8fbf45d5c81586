import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import type { HeldFilter, HeldMessage, HeldReport, Queue, QueueSummary } from '../../core/contracts/queues.ts';
import { spanOf } from '../../core/day-span.ts';
import { AppError } from '../../core/errors.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/page-token.ts';
import { anyCasePattern } from '../../storage/any-case.ts';
import type { Queryable } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';

export const MATCH_HELD = statement('postgres', 'ingest/match-held');
const MOST_GROUPS = 1000;

const COLUMNS = `held_number::text AS held_id, queue, status, run_id, revision, package_id, source_type, source_id,
  reason_code, detail, origin, actor, batch_id, received_at, handled_by, handled_at, note,
  (SELECT a.source_id FROM run_assignment a WHERE a.run_id = h.run_id AND a.revision <= h.revision
   ORDER BY a.revision DESC LIMIT 1) AS assigned_source_id`;

/** The parameters of `MATCH_HELD`. */
export function conditionsOf(queue: Queue, { status = 'open', keyword, from, to, ...filter }: HeldFilter): unknown[] {
  const { reason_code, batch_id, run_id, package_id, source_id, platform } = filter;
  const exact = [status === 'all' ? null : status, reason_code, batch_id, run_id, package_id, source_id, platform];
  return [queue, ...exact, keyword ? anyCasePattern(keyword) : null, ...spanOf({ from, to })].map(
    (value) => value ?? null,
  );
}

export const heldNotFound = (queue: Queue, heldId: string): AppError =>
  new AppError('not_found', 'HELD_REPORT_NOT_FOUND', `The ${queue} queue has no item ${heldId}.`);

/** Newest first. */
export async function listHeldReports(
  db: Queryable,
  queue: Queue,
  request: HeldFilter & PageRequest,
): Promise<Page<HeldReport>> {
  const rows = await db.query<HeldReport>(
    `SELECT ${COLUMNS} FROM (${MATCH_HELD}) h
     WHERE $12::bigint IS NULL OR held_number < $12 ORDER BY held_number DESC LIMIT $13`,
    [...conditionsOf(queue, request), readPageToken(request.page_token, z.int()), request.page_size + 1],
  );
  return toPage(rows, request.page_size, (row) => Number(row.held_id));
}

export async function summarizeQueue(db: Queryable, queue: Queue, filter: HeldFilter): Promise<QueueSummary> {
  const rows = await db.query<QueueSummary['groups'][number] & { total: number }>(
    `SELECT reason_code, package_id, source_type, source_id, count(*) AS count, (sum(count(*)) OVER ())::bigint AS total,
       min(received_at) AS first_received_at, max(received_at) AS last_received_at
     FROM (${MATCH_HELD}) h GROUP BY 1, 2, 3, 4 ORDER BY count DESC, 1, 2, 3, 4 LIMIT $12`,
    [...conditionsOf(queue, filter), MOST_GROUPS],
  );
  return { total: rows[0]?.total ?? 0, groups: rows.map(({ total, ...group }) => group) };
}

export async function inspectHeldReport(db: Queryable, queue: Queue, heldId: string): Promise<HeldMessage> {
  const [item] = await db.query<HeldReport & { message: Uint8Array }>(
    `SELECT ${COLUMNS}, message FROM held_report h WHERE queue = $1 AND held_number = $2`,
    [queue, heldId],
  );
  if (!item) throw heldNotFound(queue, heldId);
  const message_encoding = isUtf8(item.message) ? 'utf8' : 'base64';
  return { ...item, message: Buffer.from(item.message).toString(message_encoding), message_encoding };
}
