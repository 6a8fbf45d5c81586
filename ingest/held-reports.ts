import { createHash } from 'node:crypto';
import { groupBy } from '../core/collections.ts';
import type { Queue } from '../core/contracts/queues.ts';
import { toStorableText } from '../core/text.ts';
import type { Database, Queryable } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import type { Stores } from '../infra/stores.ts';
import { notify } from '../people/notifications/inbox.ts';
import { findStandingReports } from '../warehouse/write/undo-batch.ts';
import type { CountedArrival, HeldArrival } from './sort-reports.ts';

const LONGEST_SHOWN_TEXT = 1000;

const shorten = (text: string | null | undefined) => text && toStorableText(text.slice(0, LONGEST_SHOWN_TEXT));
const sha256Of = (message: Uint8Array): string => createHash('sha256').update(message).digest('hex');

interface Alert {
  package_id: string | null;
  reason_code: string;
  run_id: string | null;
  count: number;
}

type Context = Pick<Stores, 'db' | 'clock'>;

/** Keeps each once, however often it is delivered, and raises an alert for those new to the quality queue. */
export const holdReports = (context: Context, arrivals: HeldArrival[]): Promise<void> => keep(context, arrivals, false);

/** Keeps those that an assignment placed, so that they can wait in a queue should it be taken back. */
export function keepPlacedReports(context: Context, stored: CountedArrival[]): Promise<void> {
  const placed = stored.flatMap((arrival) => (arrival.otherwise ? { ...arrival, ...arrival.otherwise } : []));
  return keep(context, placed, true);
}

async function keep({ db, clock }: Context, arrivals: HeldArrival[], is_placed: boolean): Promise<void> {
  if (arrivals.length === 0) return;
  // All that an undone backfill brought has been dealt with, so these are redeliveries.
  const undone = await db.query<{ batch_id: string }>(
    sql`SELECT batch_id FROM backfill_batch WHERE status = 'undone' AND batch_id = ANY(${batchIdsOf(arrivals)}::text[])`,
  );
  const standing = arrivals.filter(({ delivery }) => !undone.some(({ batch_id }) => batch_id === delivery.batch_id));
  const rows = [...groupBy(standing, ({ message }) => sha256Of(message))].flatMap(([message_sha256, repeats]) => {
    const lasting = mostLasting(repeats, ({ delivery }) => delivery.batch_id);
    return lasting ? { ...toRow(lasting), message_sha256, batch_ids: batchIdsOf(repeats), is_placed } : [];
  });
  await db.transaction(async (tx) => {
    const alerts = await tx.query<Alert>(holdRows(rows));
    for (const { package_id, ...data } of alerts) {
      await notify(tx, { kind: 'quality_alert', package_id, at: clock.now(), data });
    }
  });
}

/** Gives what is new in the quality queue, by known package and reason. */
const holdRows = (rows: object[]) => sql`
  WITH held AS (
    INSERT INTO held_report AS kept (
      queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, facts, message, message_sha256,
      origin, actor, reason, batch_id, batch_ids, received_at, is_placed, is_listed, status, resolved_by_batch
    )
    SELECT
      queue, run_id, revision, package_id, source_type, source_id, reason_code, detail, facts, message, message_sha256,
      origin, actor, reason, batch_id, batch_ids, received_at, is_placed, NOT is_placed,
      CASE WHEN is_placed THEN 'resolved' ELSE 'open' END, CASE WHEN is_placed THEN batch_id END
    FROM json_populate_recordset(NULL::held_report, ${JSON.stringify(rows)}::text::json)
    ON CONFLICT (message_sha256) WHERE status <> 'undone' DO UPDATE SET
      (queue, reason_code, detail, facts) = (
        SELECT kept.queue, kept.reason_code, kept.detail, kept.facts WHERE kept.status = 'resolved'
        UNION ALL
        SELECT excluded.queue, excluded.reason_code, excluded.detail, excluded.facts WHERE kept.status <> 'resolved'
      ),
      is_placed = kept.is_placed OR excluded.is_placed,
      batch_ids = kept.batch_ids || ARRAY(SELECT id FROM unnest(excluded.batch_ids) id WHERE id <> ALL (kept.batch_ids)),
      -- What has once come outside a backfill outlasts every undo.
      batch_id = CASE WHEN kept.batch_id IS NOT NULL THEN excluded.batch_id END,
      origin = CASE WHEN kept.batch_id IS NOT NULL THEN excluded.origin ELSE kept.origin END
    RETURNING queue, status, is_placed, package_id, reason_code, run_id, message_sha256
  )
  SELECT p.package_id, reason_code, min(run_id) AS run_id, count(*) AS count
  FROM held
  LEFT JOIN strategy_package p ON p.package_id = held.package_id
  WHERE queue = 'quality' AND held.status = 'open' AND NOT is_placed AND NOT EXISTS (
    SELECT FROM held_report known
    WHERE known.message_sha256 = held.message_sha256 AND known.status <> 'undone' AND known.reason_code = held.reason_code
  )
  GROUP BY p.package_id, reason_code`;

const toRow = ({ queue, fault, report, message, delivery }: HeldArrival) => ({
  queue,
  run_id: report?.run_id,
  revision: report?.revision,
  package_id: shorten(report?.package_id),
  source_type: report?.source_type,
  source_id: report?.source_id,
  reason_code: fault.code,
  detail: shorten(fault.detail),
  facts: Object.fromEntries(
    Object.entries(fault.facts ?? {}).map(([name, value]) => [
      name,
      typeof value === 'string' ? shorten(value) : value,
    ]),
  ),
  message: `\\x${Buffer.from(message).toString('hex')}`,
  ...delivery,
});

const batchIdsOf = (arrivals: HeldArrival[]) => [
  ...new Set(arrivals.flatMap(({ delivery }) => delivery.batch_id ?? [])),
];

/** Prefers one that came outside a backfill, because no undo can remove it. Otherwise takes the last. */
const mostLasting = <Item>(items: Item[], batchOf: (item: Item) => string | null): Item | undefined =>
  items.find((item) => !batchOf(item)) ?? items.at(-1);

export interface Deliveries {
  batch_id: string | null;
  batch_ids: string[];
}

/** The batches under which an item is or would be stored. Null stands for a delivery outside any backfill. */
export const deliveriesOf = ({ batch_id, batch_ids }: Deliveries): (string | null)[] =>
  batch_id === null ? [null, ...batch_ids] : batch_ids;

interface OpenItem extends Deliveries {
  is_unsettled: boolean;
  is_placed: boolean;
  held_number: number;
  queue: Queue;
  run_id: string;
  revision: number;
  message_sha256: string;
}

/** Closes the open items that these stored reports settle. */
export async function resolveHeldReports(db: Queryable, stored: CountedArrival[]): Promise<void> {
  if (stored.length === 0) return;
  const byRun = groupBy(stored, ({ row }) => row.run_id);
  const open = await db.query<OpenItem>(sql`
    SELECT * FROM (
      SELECT held_number, queue, run_id, revision, message_sha256, batch_id, batch_ids, is_placed,
        status = 'open' OR resolved_by_batch IS NOT NULL AS is_unsettled
      FROM held_report WHERE run_id = ANY(${[...byRun.keys()]}::text[])
    ) h WHERE is_unsettled OR is_placed`);
  const resent = open.filter((item) => item.is_placed && byRun.get(item.run_id)?.some((one) => standsFor(one, item)));
  if (resent.length > 0) {
    await db.query(sql`
      UPDATE held_report SET is_placed = false
      WHERE held_number = ANY(${resent.map((item) => item.held_number)}::bigint[])`);
  }
  const settled = open
    .filter((item) => item.is_unsettled)
    .flatMap((item) => {
      const settling = byRun.get(item.run_id)?.filter((arrival) => settles(arrival, item)) ?? [];
      const lasting = mostLasting(settling, ({ delivery }) => delivery.batch_id);
      return lasting ? [{ number: item.held_number, batch_id: lasting.delivery.batch_id }] : [];
    });
  if (settled.length === 0) return;
  await db.query(sql`
    UPDATE held_report SET status = 'resolved', resolved_by_batch = settled.batch_id
    FROM json_to_recordset(${JSON.stringify(settled)}::text::json) AS settled (number bigint, batch_id text)
    WHERE held_number = settled.number AND status <> 'undone'`);
}

/** Whether the sender has now placed the report itself, in the very row that the assignment had stored. */
const standsFor = ({ row, delivery, otherwise }: CountedArrival, item: OpenItem): boolean =>
  !otherwise && row.revision === item.revision && deliveriesOf(item).includes(delivery.batch_id);

/** Ends what only this undone backfill brought, with its assignments, and opens what only it had settled. Safe to repeat. */
export async function releaseBatch(stores: Pick<Stores, 'db' | 'clickhouse'>, batchId: string): Promise<void> {
  const runs = sql`SELECT run_id FROM held_report WHERE status = 'undone' AND batch_ids @> ARRAY[${batchId}::text]`;
  await stores.db.transaction(async (tx) => {
    // Its items go on under another backfill that brought them too, or end with it.
    await tx.query(sql`
      WITH brought AS (
        SELECT held_number, array_remove(batch_ids, ${batchId}::text) AS others,
          batch_id IS NOT NULL AND batch_ids = ARRAY[${batchId}::text] AS has_ended
        FROM held_report
        WHERE batch_ids @> ARRAY[${batchId}::text] AND status <> 'undone'
        FOR UPDATE
      )
      UPDATE held_report h SET
        status = CASE WHEN has_ended THEN 'undone' ELSE status END,
        is_placed = is_placed AND NOT has_ended,
        resolved_by_batch = CASE WHEN NOT has_ended THEN resolved_by_batch END,
        batch_ids = CASE WHEN has_ended THEN batch_ids ELSE others END,
        batch_id = CASE WHEN batch_id = ${batchId} AND NOT has_ended THEN others[cardinality(others)] ELSE batch_id END
      FROM brought
      WHERE h.held_number = brought.held_number`);
    await tx.query(sql`
      DELETE FROM run_assignment a WHERE run_id IN (${runs}) AND NOT EXISTS (
        SELECT FROM held_report h
        WHERE h.run_id = a.run_id AND status <> 'undone' AND (is_placed OR h.revision = a.revision)
      )`);
    // Where an assignment stays for the reports that it placed, list those, so that it can still be taken back.
    await tx.query(sql`UPDATE held_report SET is_listed = true WHERE is_placed AND run_id IN (${runs})`);
  });
  const settled = await stores.db.query<SettledItem>(
    sql`SELECT held_number, run_id, revision FROM held_report WHERE resolved_by_batch = ${batchId}`,
  );
  await reopenUnsettled(stores, settled);
}

export type SettledItem = Pick<OpenItem, 'held_number' | 'run_id' | 'revision'>;

/** Opens these resolved items again, but for those that a report which still stands settles too. */
export async function reopenUnsettled(
  { db, clickhouse }: Pick<Stores, 'db' | 'clickhouse'>,
  items: SettledItem[],
): Promise<void> {
  const standing = await findStandingReports(
    clickhouse,
    items.map(({ run_id }) => run_id),
  );
  const rows = items.map(({ held_number: number, run_id, revision }) => {
    const settling = standing.get(run_id)?.filter((report) => report.revision >= revision) ?? [];
    const lasting = mostLasting(settling, ({ batch_id }) => batch_id);
    return { number, is_settled: Boolean(lasting), batch_id: lasting?.batch_id };
  });
  await db.query(sql`
    UPDATE held_report SET status = CASE WHEN is_settled THEN status ELSE 'open' END, resolved_by_batch = item.batch_id,
      is_placed = is_placed AND is_settled, is_listed = is_listed OR NOT is_settled
    FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS item (number bigint, is_settled boolean, batch_id text)
    WHERE held_number = item.number AND status = 'resolved'`);
}

function settles({ row, message }: CountedArrival, item: OpenItem): boolean {
  if (row.revision !== item.revision) return row.revision > item.revision;
  // An unassigned report that is sent again with its package is the same report in other bytes.
  return item.queue === 'unassigned' || sha256Of(message) === item.message_sha256;
}

// A message can be megabytes long.
const EXPIRED_AT_ONCE = 100;

/** Deletes resolved items, but for those that taking back an assignment or a backfill would open again. */
export async function expireHeldReports(db: Database, before: Date, stopping: AbortSignal): Promise<void> {
  const isExpired = sql`
    status = 'resolved' AND greatest(received_at, handled_at) < ${before} AND NOT is_placed AND resolved_by_batch IS NULL
    AND NOT EXISTS (SELECT FROM run_assignment WHERE run_id = held_report.run_id)`;
  for (let last: number | null | undefined = 0; typeof last === 'number' && !stopping.aborted; await db.giveWay?.()) {
    const portions: { last: number | null }[] = await db.query(sql`
      WITH portion AS (
        SELECT held_number FROM held_report WHERE held_number > ${last} ORDER BY held_number LIMIT ${EXPIRED_AT_ONCE}
      ),
      deleted AS (DELETE FROM held_report WHERE held_number = ANY (ARRAY(TABLE portion)) AND ${isExpired})
      SELECT max(held_number) AS last FROM portion`);
    last = portions[0]?.last;
  }
}

/** Deletes what is held or assigned for these packages. Call it while their sources still exist. */
export async function eraseHeldReports(db: Queryable, packageIds: string[]): Promise<void> {
  const ofPackages = sql`source_id IN (SELECT source_id FROM source WHERE package_id = ANY (${packageIds}::text[]))`;
  await db.query(sql`DELETE FROM held_report WHERE ${ofPackages}`);
  await db.query(sql`DELETE FROM run_assignment WHERE ${ofPackages}`);
}
