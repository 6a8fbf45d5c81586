import { onlyRow } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import { findDayRevisions, recordDayRevisions } from './day-revisions.ts';
import { nextRunsToFold, removeFromQueue } from './fold-queue.ts';
import { nextVersion, readState } from './state.ts';

export type FoldContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

const STEPS = [
  '1-choose-reports',
  '2-find-primary-changes',
  '3-move-primaries',
  '4-note-other-runs',
  '5-total-runs',
  '6-roll-up',
].map((name) => statement('clickhouse', `fold/${name}`));

/** Whoever holds this lock is the leader: the only writer of totals, rollups and seals. */
export const asLeader = <Result>({ db }: FoldContext, work: () => Promise<Result>): Promise<Result> =>
  db.exclusive('fold', work);

/**
 * Recomputes all that the next queued runs touch, and says whether there were any. Call it as the leader.
 * Every step may run again, and the mark moves last, so a fold that dies is finished by the next.
 */
export async function foldNext(context: FoldContext, receivedBefore: Date | null = null): Promise<boolean> {
  const { db, clickhouse, clock } = context;
  const runs = await nextRunsToFold(db, receivedBefore);
  if (runs.length === 0) return false;

  const state = await readState(db);
  const version = await nextVersion(context);
  const runIds = new Set(runs.map((run) => run.run_id));
  await clickhouse.insert(
    'fold_run',
    [...runIds].map((run_id) => JSON.stringify({ version, run_id })),
  );
  for (const step of STEPS) await clickhouse.command(step, { version, mark: state.mark });
  const revisions = await findDayRevisions(context, state, runs);

  await db.transaction(async (tx) => {
    const moved = await tx.query('UPDATE warehouse_state SET mark = $1, folded_at = $2 WHERE mark = $3 RETURNING 1', [
      version,
      clock.now(),
      state.mark,
    ]);
    if (moved.length === 0) throw new Error('Another leader folded at the same time; these runs will be folded again');
    await recordDayRevisions(tx, revisions, clock.now());
    await removeFromQueue(tx, runs);
  });
  return true;
}

/** Folds all that is queued now, however much arrives meanwhile. */
export async function foldQueued(context: FoldContext): Promise<void> {
  const edge = async (end: 'min' | 'max') =>
    onlyRow(await context.db.query<{ at: number | null }>(`SELECT ${end}(position) AS at FROM fold_queue`)).at;
  const last = await edge('max');
  if (last === null) return;
  while (((await edge('min')) ?? Infinity) <= last) await asLeader(context, () => foldNext(context));
}

/** Drops the working notes of folds that finished. */
export async function forgetFinishedFolds({ db, clickhouse }: FoldContext): Promise<void> {
  const { mark } = await readState(db);
  for (const table of ['fold_run', 'fold_primary_change']) {
    await clickhouse.command(`ALTER TABLE ${table} DELETE WHERE version <= {mark: UInt64}`, { mark });
  }
}
