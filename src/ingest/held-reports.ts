import { createHash } from 'node:crypto';
import { notify } from '../catalog/notifications/notify.ts';
import type { Queue } from '../core/contracts/queues.ts';
import { groupBy } from '../core/group-by.ts';
import { toStorableText } from '../core/text.ts';
import type { Queryable } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import type { CountedArrival, HeldArrival } from './sort-reports.ts';

const HOLD = statement('postgres', 'ingest/hold-reports');

const LONGEST_SHOWN_TEXT = 1000;

const shorten = (text: string | null | undefined) => text && toStorableText(text.slice(0, LONGEST_SHOWN_TEXT));
const sha256Of = (message: Uint8Array): string => createHash('sha256').update(message).digest('hex');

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
    package_id: shorten(report?.package_id),
    source_type: report?.source_type,
    source_id: report?.source_id,
    reason_code: fault.code,
    detail: shorten(fault.detail),
    message: `\\x${Buffer.from(message).toString('hex')}`,
    message_sha256: sha256Of(message),
    ...delivery,
  }));
  const distinct = [...new Map(rows.map((row) => [row.message_sha256, row])).values()];
  await db.transaction(async (tx) => {
    const alerts = await tx.query<Alert>(HOLD, [JSON.stringify(distinct)]);
    for (const { package_id, ...data } of alerts) {
      await notify(tx, { kind: 'quality_alert', package_id, at: clock.now(), data });
    }
  });
}

interface OpenItem {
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
  const open = await db.query<OpenItem>(
    `SELECT held_number, queue, run_id, revision, message_sha256 FROM held_report
     WHERE (status = 'open' OR resolved_by_batch IS NOT NULL) AND run_id = ANY($1::text[])`,
    [[...byRun.keys()]],
  );
  const settled = open.flatMap((item) => {
    const settling = byRun.get(item.run_id)?.filter((arrival) => settles(arrival, item)) ?? [];
    const lasting = settling.find(({ delivery }) => !delivery.batch_id) ?? settling.at(-1);
    return lasting ? [{ number: item.held_number, batch_id: lasting.delivery.batch_id }] : [];
  });
  if (settled.length === 0) return;
  await db.query(
    `UPDATE held_report SET status = 'resolved', resolved_by_batch = settled.batch_id
     FROM json_to_recordset($1::text::json) AS settled (number bigint, batch_id text) WHERE held_number = settled.number`,
    [JSON.stringify(settled)],
  );
}

/** For an undone backfill: what only it had settled waits again, unless it came with that backfill too. */
export async function reopenSettledBy(db: Queryable, batchId: string): Promise<void> {
  await db.query(
    `UPDATE held_report SET status = 'open', resolved_by_batch = NULL
     WHERE resolved_by_batch = $1 AND batch_id IS DISTINCT FROM $1`,
    [batchId],
  );
}

function settles({ row, message }: CountedArrival, item: OpenItem): boolean {
  if (row.revision !== item.revision) return row.revision > item.revision;
  // An unassigned report that is sent again with its package is the same report in other bytes.
  return item.queue === 'unassigned' || sha256Of(message) === item.message_sha256;
}

/** Deletes what is held or assigned for these packages. Call it while their sources still exist. */
export async function eraseHeldReports(db: Queryable, packageIds: string[]): Promise<void> {
  const ofPackages = 'source_id IN (SELECT source_id FROM source WHERE package_id = ANY ($1::text[]))';
  await db.query(`DELETE FROM held_report WHERE ${ofPackages}`, [packageIds]);
  await db.query(`DELETE FROM run_assignment WHERE ${ofPackages}`, [packageIds]);
}
