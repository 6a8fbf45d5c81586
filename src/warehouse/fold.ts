import type { Transaction } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';
import type { Stores } from '../storage/stores.ts';
import { explainChange, findChangedDays, recordDayRevisions } from './day-revisions.ts';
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

/** Recomputes all that these runs touch. Every step may run again. Gives the version that the mark moves to. */
export async function recomputeRuns(context: FoldContext, runIds: string[], mark: number): Promise<number> {
  const version = await nextVersion(context);
  const notes = [...new Set(runIds)].map((run_id) => JSON.stringify({ version, run_id }));
  await context.clickhouse.insert('fold_run', notes);
  for (const step of STEPS) await context.clickhouse.command(step, { version, mark });
  return version;
}

/** The last step of a fold. One that dies before this is finished by the next, which covers all since the mark. */
export async function moveMark(tx: Transaction, from: number, to: number, now: Date): Promise<void> {
  const moved = await tx.query('UPDATE warehouse_state SET mark = $2, folded_at = $3 WHERE mark = $1 RETURNING 1', [
    from,
    to,
    now,
  ]);
  if (moved.length === 0) throw new Error('Another leader folded at the same time; these runs will be folded again');
}

/** Folds the next queued runs, and says whether it did. Call it as the leader. */
export async function foldNext(context: FoldContext, receivedBefore: Date | null = null): Promise<boolean> {
  const { db, clock } = context;
  const runs = await nextRunsToFold(db, receivedBefore);
  if (runs.length === 0) return false;
  const state = await readState(db);
  // Half-rebuilt figures must not be recorded as revisions.
  if (state.rebuild && state.rebuild.phase !== 'comparing') return false;

  const version = await recomputeRuns(
    context,
    runs.map((run) => run.run_id),
    state.mark,
  );
  const changes = await findChangedDays(context, state, 'touched');
  await db.transaction(async (tx) => {
    await moveMark(tx, state.mark, version, clock.now());
    await recordDayRevisions(
      tx,
      changes.map((change) => explainChange(change, runs)),
      clock.now(),
    );
    await removeFromQueue(tx, runs);
  });
  return true;
}

/** Drops the working notes of folds that finished. */
export async function forgetFinishedFolds({ db, clickhouse }: FoldContext): Promise<void> {
  const { mark } = await readState(db);
  for (const table of ['fold_run', 'fold_primary_change']) {
    await clickhouse.command(`ALTER TABLE ${table} DELETE WHERE version <= {mark: UInt64}`, { mark });
  }
}
