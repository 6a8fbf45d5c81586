import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import type { HeldFilter, HeldMessage, HeldReport, Queue, QueueSummary } from '../../core/contracts/queues.ts';
import { spanOf } from '../../core/day-span.ts';
import { AppError } from '../../core/errors.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { anyCasePattern } from '../../infra/postgres/any-case.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

export const MATCH_HELD = statement('postgres', 'ingest/match-held');
const MOST_GROUPS = 1000;

const PACKAGE = `json_build_object(
  'package_id', p.package_id, 'name', p.name, 'is_sample', p.is_sample, 'is_deleted', p.status = 'deleted')`;
const sourceNamed = (id: string) => `(
  SELECT json_build_object('source_id', s.source_id, 'source_type', s.source_type, 'name', s.label, 'package', ${PACKAGE})
  FROM source s JOIN strategy_package p USING (package_id) WHERE s.source_id = ${id})`;
const CLAIMED = `(SELECT ${PACKAGE} FROM strategy_package p WHERE p.package_id = h.package_id) AS package,
  ${sourceNamed('h.source_id')} AS source`;

const COLUMNS = `held_number::text AS held_id, queue, status, run_id, revision, package_id, source_type, source_id,
  reason_code, detail, facts, origin, actor, batch_id, received_at, handled_by, handled_at, note, assigned_source_id,
  ${CLAIMED}, ${sourceNamed('h.assigned_source_id')} AS assigned_source,
  ${sourceNamed('(SELECT t.source_id FROM run_lease l JOIN task t USING (task_id) WHERE l.run_id = h.run_id)')} AS leased_source`;

/** SQL that, summed over items, tells one set of them from another. */
export const FINGERPRINT = 'hashint8extended(held_number, 0)';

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
  type Row = QueueSummary['groups'][number] & Omit<QueueSummary, 'groups'>;
  const rows = await db.query<Row>(
    `SELECT h.*, ${CLAIMED} FROM (
       SELECT reason_code, package_id, source_type, source_id, count(*) AS count,
         min(received_at) AS first_received_at, max(received_at) AS last_received_at,
         (sum(count(*)) OVER ())::bigint AS total, (max(max(held_number)) OVER ())::text AS last_held_id,
         concat(max(max(held_number)) OVER (), '_', sum(sum(${FINGERPRINT})) OVER ()) AS snapshot
       FROM (${MATCH_HELD}) h GROUP BY 1, 2, 3, 4 ORDER BY count DESC, 1, 2, 3, 4 LIMIT $12
     ) h ORDER BY count DESC, 1, 2, 3, 4`,
    [...conditionsOf(queue, filter), MOST_GROUPS],
  );
  const { total = 0, last_held_id = null, snapshot = '0_0' } = rows[0] ?? {};
  return { total, last_held_id, snapshot, groups: rows.map(({ total, last_held_id, snapshot, ...group }) => group) };
}

export async function inspectHeldReport(db: Queryable, queue: Queue, heldId: string): Promise<HeldMessage> {
  const [item] = await db.query<HeldReport & { message: Uint8Array }>(
    `SELECT ${COLUMNS}, message FROM (${MATCH_HELD}) h WHERE held_number = $12`,
    [...conditionsOf(queue, { status: 'all' }), heldId],
  );
  if (!item) throw heldNotFound(queue, heldId);
  const message_encoding = isUtf8(item.message) ? 'utf8' : 'base64';
  return { ...item, message: Buffer.from(item.message).toString(message_encoding), message_encoding };
}
