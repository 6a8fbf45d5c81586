import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { spanOf } from '../../core/calendar.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type {
  HeldFilter,
  HeldMessage,
  HeldReport,
  Queue,
  QueueSummary,
  HeldSelection,
  HeldStatus,
} from '../../core/contracts/queues.ts';
import { AppError } from '../../core/errors.ts';
import { batchesOf } from '../../infra/batches.ts';
import { anyCasePattern, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, raw, sql, type Sql } from '../../infra/postgres/sql.ts';
import type { Deliveries } from '../held-reports.ts';

const MOST_GROUPS = 1000;

const PACKAGE = sql`json_build_object(
  'package_id', p.package_id, 'name', p.name, 'is_sample', p.is_sample, 'is_deleted', p.status = 'deleted')`;
const sourceNamed = (id: string) => sql`(
  SELECT json_build_object('source_id', s.source_id, 'source_type', s.source_type, 'name', s.label, 'package', ${PACKAGE})
  FROM source s JOIN strategy_package p USING (package_id) WHERE s.source_id = ${raw(id)})`;
const CLAIMED = sql`(SELECT ${PACKAGE} FROM strategy_package p WHERE p.package_id = h.package_id) AS package,
  ${sourceNamed('h.source_id')} AS source`;

const COLUMNS = sql`held_number::text AS held_id, queue, status, run_id, revision, package_id, source_type, source_id,
  reason_code, detail, facts, origin, actor, batch_id, received_at, handled_by, handled_at, note, assigned_source_id,
  ${CLAIMED}, ${sourceNamed('h.assigned_source_id')} AS assigned_source,
  ${sourceNamed('(SELECT t.source_id FROM run_lease l JOIN task t USING (task_id) WHERE l.run_id = h.run_id)')} AS leased_source`;

/** SQL that, summed over items, tells one set of them from another. */
const FINGERPRINT = sql`hashint8extended(held_number, 0)`;

const hasKeyword = (pattern: string) => sql`
  concat_ws(E'\\n', run_id, package_id, source_id, detail) ~ ${pattern}
  OR package_id IN (SELECT p.package_id FROM strategy_package p WHERE p.name ~ ${pattern})
  OR EXISTS (
    SELECT FROM source s JOIN strategy_package p USING (package_id)
    WHERE s.source_id = ANY (ARRAY[h.source_id, h.assigned_source_id]) AND (s.label ~ ${pattern} OR p.name ~ ${pattern})
  )`;

/** The items that a filter matches, as the table `h`. Lists, summaries and bulk actions all read this. */
function matching(queue: Queue, filter: HeldFilter): Sql {
  const { status = 'open', reason_code, run_id, package_id, source_id, batch_id, platform, keyword } = filter;
  const [start, end] = spanOf(filter);
  const conditions = allOf(
    status !== 'all' && sql`status = ${status}`,
    ...Object.entries({ reason_code, run_id, package_id, source_id }).map(
      ([column, value]) => value !== undefined && sql`${raw(column)} = ${value}`,
    ),
    batch_id !== undefined && sql`batch_ids @> ARRAY[${batch_id}::text]`,
    platform && sql`EXISTS (SELECT FROM source s WHERE s.source_id = h.source_id AND s.platform = ${platform})`,
    keyword && hasKeyword(anyCasePattern(keyword)),
    start && sql`received_at >= ${start}`,
    end && sql`received_at < ${end}`,
  );
  return sql`(
    SELECT * FROM (
      SELECT h.*, (
        -- The nearest at or below its revision. A lower revision follows the run's first.
        SELECT a.source_id FROM run_assignment a
        WHERE a.run_id = h.run_id AND h.status <> 'undone' AND (a.revision <= h.revision OR h.is_placed)
        ORDER BY a.revision > h.revision, abs(a.revision - h.revision) LIMIT 1
      ) AS assigned_source_id
      FROM held_report h
    ) h
    WHERE queue = ${queue} AND is_listed AND ${conditions}
  ) h`;
}

const heldNotFound = (queue: Queue, heldId: string): AppError =>
  new AppError('not_found', 'HELD_REPORT_NOT_FOUND', `The ${queue} queue has no item ${heldId}.`);

/** Newest first. */
export async function listHeldReports(
  db: Queryable,
  queue: Queue,
  request: HeldFilter & PageRequest,
): Promise<Page<HeldReport>> {
  const items = matching(queue, request);
  const before = readPageToken(request.page_token, z.int());
  const rows = await db.query<HeldReport>(sql`
    SELECT ${COLUMNS} FROM ${items} WHERE ${allOf(before !== null && sql`held_number < ${before}`)}
    ORDER BY held_number DESC LIMIT ${request.page_size + 1}`);
  return toPage(rows, request.page_size, (row) => Number(row.held_id));
}

export async function summarizeQueue(db: Queryable, queue: Queue, filter: HeldFilter): Promise<QueueSummary> {
  type Row = QueueSummary['groups'][number] & Omit<QueueSummary, 'groups'>;
  const rows = await db.query<Row>(sql`
    SELECT h.*, ${CLAIMED} FROM (
      SELECT reason_code, package_id, source_type, source_id, count(*) AS count,
        min(received_at) AS first_received_at, max(received_at) AS last_received_at,
        (sum(count(*)) OVER ())::bigint AS total, (max(max(held_number)) OVER ())::text AS last_held_id,
        concat(max(max(held_number)) OVER (), '_', sum(sum(${FINGERPRINT})) OVER ()) AS snapshot
      FROM ${matching(queue, filter)} GROUP BY 1, 2, 3, 4 ORDER BY count DESC, 1, 2, 3, 4 LIMIT ${MOST_GROUPS}
    ) h ORDER BY count DESC, 1, 2, 3, 4`);
  const { total = 0, last_held_id = null, snapshot = '0_0' } = rows[0] ?? {};
  return { total, last_held_id, snapshot, groups: rows.map(({ total, last_held_id, snapshot, ...group }) => group) };
}

export async function inspectHeldReport(db: Queryable, queue: Queue, heldId: string): Promise<HeldMessage> {
  const [item] = await db.query<HeldReport & { message: Uint8Array }>(
    sql`SELECT ${COLUMNS}, message FROM ${matching(queue, { status: 'all' })} WHERE held_number = ${heldId}`,
  );
  if (!item) throw heldNotFound(queue, heldId);
  const message_encoding = isUtf8(item.message) ? 'utf8' : 'base64';
  return { ...item, message: Buffer.from(item.message).toString(message_encoding), message_encoding };
}

export interface Item extends Deliveries {
  held_number: number;
  status: HeldStatus;
  reason_code: string;
  run_id: string | null;
  revision: number | null;
  assigned_source_id: string | null;
  is_being_unassigned: boolean;
  bytes: number;
}

const ITEM_COLUMNS = sql`held_number, status, reason_code, run_id, revision, batch_id, batch_ids, assigned_source_id,
  EXISTS (SELECT FROM run_assignment a WHERE a.run_id = h.run_id AND withdrawn_by IS NOT NULL) AS is_being_unassigned,
  octet_length(message) AS bytes`;
const CHUNK = { items: 1000, size: 16 * 1024 * 1024 };

/** Oldest first. An id that is not in this queue refuses the whole selection. A filter has `status` by default. */
export async function selectItems(
  db: Queryable,
  queue: Queue,
  { held_ids, filter, snapshot }: HeldSelection,
  status: HeldStatus = 'open',
): Promise<Item[]> {
  if (filter && !held_ids) return selectMatching(db, matching(queue, { status, ...filter }), snapshot);
  if (filter || snapshot || !held_ids) {
    throw new AppError('invalid', 'INVALID_SELECTION', 'Give either held_ids, or filter with an optional snapshot.');
  }
  const items = await db.query<Item>(sql`
    SELECT ${ITEM_COLUMNS} FROM ${matching(queue, { status: 'all' })}
    WHERE held_number = ANY(${held_ids}::bigint[]) ORDER BY held_number`);
  const found = new Set(items.map((item) => item.held_number));
  const missing = held_ids.find((id) => !found.has(Number(id)));
  if (missing) throw heldNotFound(queue, missing);
  return items;
}

async function selectMatching(db: Queryable, matches: Sql, snapshot: string | undefined): Promise<Item[]> {
  const [last, fingerprint] = snapshot?.split('_') ?? [];
  const items = await db.query<Item & { fingerprint: string }>(sql`
    SELECT ${ITEM_COLUMNS}, (sum(${FINGERPRINT}) OVER ())::text AS fingerprint FROM ${matches}
    WHERE ${allOf(last !== undefined && sql`held_number <= ${last}`)} ORDER BY held_number`);
  if (snapshot && fingerprint !== (items[0]?.fingerprint ?? '0')) {
    const message = 'The filter no longer matches the items that were counted. Nothing was changed. Select them again.';
    throw new AppError('conflict', 'QUEUE_CHANGED', message);
  }
  return items;
}

/** The other revisions of these items' runs that wait for a source. */
export const selectWaitingRevisions = (db: Queryable, items: Item[]): Promise<Item[]> =>
  db.query<Item>(sql`
    SELECT ${ITEM_COLUMNS} FROM ${matching('unassigned', {})}
    WHERE run_id = ANY(${items.map((item) => item.run_id)}::text[]) AND held_number <> ALL(${numbersOf(items)}::bigint[])
    ORDER BY held_number`);

export const numbersOf = (items: Item[]): number[] => items.map((item) => item.held_number);

/** Parts whose messages fit in memory together. */
export const chunksBySize = (items: Item[]): Generator<Item[]> => batchesOf(items, ({ bytes }) => bytes, CHUNK);
