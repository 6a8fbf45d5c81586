import { groupBy } from '../../core/collections.ts';
import type { QueueResult, SkipReason } from '../../core/contracts/queues.ts';
import type { Actor } from '../../core/roles.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { asLeader } from '../../warehouse/write/fold.ts';
import {
  findStandingReports,
  keyOfDelivered,
  withdrawReports,
  type Delivered,
} from '../../warehouse/write/undo-batch.ts';
import { waitAWhile, waitOrRefuse } from '../backlog.ts';
import { deliveriesOf, reopenUnsettled, type Deliveries, type SettledItem } from '../held-reports.ts';
import { findSources } from '../sort-reports.ts';
import { selectItems, type Item } from './read-queue.ts';
import { recordHandling, Tally, type QueueRequest } from './work-queue.ts';

/** Takes back the assignments of these items' runs. If the log is far behind, the rest follows in the background. */
export async function unassignItems(stores: Stores, actor: Actor, request: QueueRequest): Promise<QueueResult> {
  const { db, log, clock } = stores;
  const { queue, reason = 'Assignment taken back' } = request;
  // Only then is it known what the assignments have placed.
  await waitOrRefuse((signal) => log.waitForReader('warehouse', signal));
  const tally = new Tally(await selectItems(db, queue, request, 'resolved'));
  tally.skip(whyNotUnassigned);
  const replaced = await findReplacedRuns(stores, tally.items);
  tally.skip(({ run_id }) => replaced.has(run_id) && ('REPLACED' satisfies SkipReason));

  const bySource = groupBy(tally.items, (item) => item.assigned_source_id);
  await db.transaction(async (tx) => {
    for (const source of await findSources(tx, [...bySource.keys()])) {
      const items = bySource.get(source.source_id) ?? [];
      await recordHandling(tx, clock.now(), { action: 'unassign', actor, queue, reason }, items, source);
    }
    await tx.query(sql`
      UPDATE run_assignment SET withdrawn_by = ${actor.name}, withdrawal_reason = ${reason}
       WHERE run_id = ANY(${runsOf(tally.items)}::text[])`);
  });
  await waitAWhile((signal) => finishUnassigning(stores, signal));
  return tally.result();
}

function whyNotUnassigned({ status, assigned_source_id, is_being_unassigned }: Item): SkipReason | false {
  if (status === 'undone') return 'BATCH_UNDONE';
  if (assigned_source_id === null) return 'NOT_ASSIGNED';
  return is_being_unassigned && 'BEING_UNASSIGNED';
}

const runsOf = (items: Item[]) => [...new Set(items.flatMap((item) => item.run_id ?? []))];

/** The stored reports of these runs that owe their place to an assignment. */
async function findPlacedReports(db: Queryable, runIds: string[]): Promise<Delivered[]> {
  const items = await db.query<Delivered & Deliveries>(sql`
    SELECT run_id, revision, batch_id, batch_ids FROM held_report
    WHERE is_placed AND run_id = ANY(${runIds}::text[])`);
  return items.flatMap((item) => deliveriesOf(item).map((batch_id) => ({ ...item, batch_id })));
}

/** The runs of resolved items that count through a report which needs no assignment: taking it back would change nothing. */
async function findReplacedRuns({ db, clickhouse }: Stores, items: Item[]): Promise<Set<string | null>> {
  const runIds = runsOf(items.filter(({ status }) => status === 'resolved'));
  const placed = new Set((await findPlacedReports(db, runIds)).map(keyOfDelivered));
  const replaced = [...(await findStandingReports(clickhouse, runIds))].filter(([, reports]) => {
    const highest = Math.max(...reports.map(({ revision }) => revision));
    return reports.some((report) => report.revision === highest && !placed.has(keyOfDelivered(report)));
  });
  return new Set(replaced.map(([runId]) => runId));
}

const findWithdrawals = (db: Queryable) =>
  db.query<{ actor: string; reason: string; run_ids: string[] }>(sql`
    SELECT withdrawn_by AS actor, withdrawal_reason AS reason, json_agg(DISTINCT run_id) AS run_ids
    FROM run_assignment WHERE withdrawn_by IS NOT NULL GROUP BY 1, 2`);

/** Carries out what `unassignItems` noted. Each step may run again, and the assignments go last. */
export async function finishUnassigning(stores: Stores, signal: AbortSignal): Promise<void> {
  const { db, log } = stores;
  const due = new Set((await findWithdrawals(db)).flatMap(({ run_ids }) => run_ids));
  if (due.size === 0) return;
  // A reader that had looked the assignments up may still be storing under them.
  await log.waitForReader('warehouse', signal);
  await asLeader(stores, async () => {
    // Read again, because the leader before may have finished some, and those may be assigned anew.
    for (const { run_ids, ...why } of await findWithdrawals(db)) {
      const runIds = run_ids.filter((runId) => due.has(runId));
      await withdrawReports(stores, await findPlacedReports(db, runIds), why);
      const resolved = await db.query<SettledItem>(sql`
        SELECT held_number, run_id, revision FROM held_report
        WHERE status = 'resolved' AND run_id = ANY(${runIds}::text[])`);
      await reopenUnsettled(stores, resolved);
      await db.query(sql`
        WITH unplaced AS (UPDATE held_report SET is_placed = false WHERE is_placed AND run_id = ANY(${runIds}::text[]))
        DELETE FROM run_assignment WHERE run_id = ANY(${runIds}::text[])`);
    }
  });
}
